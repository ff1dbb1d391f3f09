; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split<report>' > %t
; RUN: FileCheck %s < %t
; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split<report>' | diff %t -

@memory = external global [64 x i32]

; CHECK-LABEL: shader equal_continuations
; CHECK: continuations: 1
; CHECK: at site 0
; CHECK-NEXT: at site 1, 2
define void @equal_continuations() "rl.stage"="ray-generation" {
  %a = alloca i32
  %b = alloca i32
  %choice = load i1, ptr @memory
  br i1 %choice, label %left, label %right
left:
  call void @rl.call(i32 0, ptr %a)
  br label %join
right:
  call void @rl.call(i32 1, ptr %b)
  br label %join
join:
  store i32 1, ptr @memory
  ret void
}

; CHECK-LABEL: shader a_constant_tells_them_apart
; CHECK: continuations: 2
define void @a_constant_tells_them_apart() "rl.stage"="ray-generation" {
  %choice = load i1, ptr @memory
  br i1 %choice, label %left, label %right
left:
  call void @rl.call(i32 0, ptr @memory)
  br label %join
right:
  call void @rl.call(i32 1, ptr @memory)
  br label %join
join:
  %side = phi i32 [1, %left], [2, %right]
  store i32 %side, ptr @memory
  ret void
}

; CHECK-LABEL: shader a_site_that_only_yields
; CHECK: continuations: 1
; CHECK: at site 1, 2
define void @a_site_that_only_yields() "rl.stage"="compute" {
  call void @rl.barrier()
  call void @rl.suspend(i32 0)
  store i32 1, ptr @memory
  ret void
}

; CHECK-LABEL: shader a_yield_at_which_lanes_meet
; CHECK: continuations: 2
define void @a_yield_at_which_lanes_meet() "rl.stage"="compute" "rl.keeps-subgroups" {
  call void @rl.barrier()
  call void @rl.suspend(i32 0)
  store i32 1, ptr @memory
  ret void
}
