; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split<report>' > %t
; RUN: FileCheck %s --implicit-check-not='call void @rl.suspend' < %t

@memory = external global [64 x i32]

; CHECK-LABEL: shader loop
; CHECK: spills: 2 values
; CHECK: spill i32 i
; CHECK-NEXT: spill i32 old
; CHECK-NEXT: continuations: 1
define void @loop() "rl.stage"="compute" {
entry:
  br label %body
body:
  %i = phi i32 [0, %entry], [%next, %body]
  %twice = mul i32 %i, 2
  %old = load i32, ptr @memory
  call void @rl.barrier()
  store volatile i32 %twice, ptr @memory
  store volatile i32 %old, ptr @memory
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 9
  br i1 %again, label %body, label %end
end:
  ret void
}

; CHECK-LABEL: shader recomputes_to_a_depth_of_six
; CHECK: spills: 1 values
; CHECK: spill i32 seven
define void @recomputes_to_a_depth_of_six() "rl.stage"="compute" {
  %one = call i32 @rl.builtin(i32 0, i32 0)
  %two = mul i32 %one, 3
  %three = mul i32 %two, 3
  %four = mul i32 %three, 3
  %five = mul i32 %four, 3
  %six = mul i32 %five, 3
  %seven = mul i32 %six, 3
  call void @rl.barrier()
  store volatile i32 %six, ptr @memory
  store volatile i32 %seven, ptr @memory
  ret void
}

; CHECK-LABEL: shader only_invariant_loads_are_repeated
; CHECK: spills: 1 values
; CHECK: spill i32 writable
define void @only_invariant_loads_are_repeated() "rl.stage"="compute" {
  %constant = load i32, ptr @memory, !invariant.load !{}
  %writable = load i32, ptr @memory
  call void @rl.barrier()
  store volatile i32 %constant, ptr @memory
  store volatile i32 %writable, ptr @memory
  ret void
}

; CHECK-LABEL: shader a_phi_uses_its_input_on_the_edge
; CHECK: spills: 0 values
define void @a_phi_uses_its_input_on_the_edge() "rl.stage"="compute" {
entry:
  %word = load i32, ptr @memory
  %skips = icmp eq i32 %word, 0
  br i1 %skips, label %join, label %stop
stop:
  call void @rl.barrier()
  br label %join
join:
  %result = phi i32 [%word, %entry], [1, %stop]
  store i32 %result, ptr @memory
  ret void
}

; The loop's continuation names itself.
; CHECK-LABEL: define void @loop()
; CHECK: store i32 %old, ptr
; CHECK-NEXT: call void @rl.leave(i32 2, i32 1)
; CHECK-LABEL: define void @loop.1()
; CHECK: %twice{{[0-9]*}} = mul i32 %fill{{[0-9]*}}, 2
; CHECK: call void @rl.leave(i32 2, i32 1)
