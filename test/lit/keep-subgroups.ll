; RUN: cat %s %S/declarations.inc | raylathe-opt -passes='keep-subgroups' > %t
; RUN: FileCheck %s --implicit-check-not='call void @rl.suspend' < %t

@memory = external global [64 x i32]

; CHECK: define void @no_cross_lane_operation() {
define void @no_cross_lane_operation() {
  call void @rl.traverse(ptr @memory)
  ret void
}

; CHECK: define void @barriers_part_no_lanes() [[KEEPS:#[0-9]+]]
define void @barriers_part_no_lanes() {
  call void @rl.barrier()
  %lanes = call i32 @rl.subgroup.ballot(i1 true)
  ret void
}

; CHECK: define void @one_yield_serves_until_the_next_stop() [[KEEPS]]
; CHECK-NEXT: call void @rl.suspend(i32 0)
; CHECK-NEXT: %first =
; CHECK-NEXT: %second =
; CHECK-NEXT: call void @rl.traverse
; CHECK-NEXT: call void @rl.suspend(i32 0)
; CHECK-NEXT: %third =
define void @one_yield_serves_until_the_next_stop() {
  %first = call i32 @rl.subgroup.ballot(i1 true)
  %second = call i32 @rl.subgroup.shuffle.i32(i32 %first, i32 0)
  call void @rl.traverse(ptr @memory)
  %third = call i32 @rl.subgroup.ballot(i1 true)
  ret void
}

; CHECK-LABEL: @only_loops_with_an_operation_yield_at_the_latch(
; CHECK: call void @rl.suspend(i32 0)
; CHECK-NEXT: %lanes =
; CHECK: latch:
; CHECK-NEXT: call void @rl.suspend(i32 0)
define void @only_loops_with_an_operation_yield_at_the_latch(i1 %again) {
  br label %outer
outer:
  %lanes = call i32 @rl.subgroup.ballot(i1 true)
  br label %inner
inner:
  call void @rl.traverse(ptr @memory)
  br i1 %again, label %inner, label %latch
latch:
  br i1 %again, label %outer, label %end
end:
  ret void
}

; CHECK: attributes [[KEEPS]] = { "rl.keeps-subgroups" }
