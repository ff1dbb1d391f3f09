; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=lower-traversals | FileCheck %s

; CHECK-LABEL: @independent(
; CHECK-NEXT: [[THREAD:%.*]] = call ptr @rl.invocation()
; CHECK-NEXT: %slots = getelementptr i8, ptr [[THREAD]]
; CHECK-NEXT: call void @rl.suspend(i32 1)
define void @independent() "rl.stage"="compute" "rl.query-slots"="1" {
  %slots = alloca [640 x i8]
  call void @rl.traverse(ptr %slots)
  ret void
}

; Each slot has one stack.
; CHECK-LABEL: @two_slots(
; CHECK: call void @rl_traverse(ptr %slots, ptr %stack)
; CHECK: call void @rl_traverse(ptr %second, ptr %stack1)
; CHECK: call void @rl_traverse(ptr %slots, ptr %stack)
define void @two_slots() "rl.stage"="compute" "rl.query-slots"="2" {
  %slots = alloca [1280 x i8]
  %second = getelementptr i8, ptr %slots, i64 640
  call void @rl.traverse(ptr %slots)
  call void @rl.traverse(ptr %second)
  call void @rl.traverse(ptr %slots)
  ret void
}

; CHECK-LABEL: @chosen_at_run_time(
; CHECK: [[STACK:%.*]] = getelementptr i8, ptr %slot, i64
; CHECK-NEXT: call void @rl_traverse_by_call(ptr %slot, ptr [[STACK]])
define void @chosen_at_run_time() "rl.stage"="compute" "rl.query-slots"="2" {
  %slots = alloca [1280 x i8]
  %offset = call i32 @rl.root.global.i32(i32 0)
  %slot = getelementptr i8, ptr %slots, i32 %offset
  call void @rl.traverse(ptr %slot)
  ret void
}

; The thread's slot holds the incoming ray.
; CHECK-LABEL: @in_a_pipeline(
; CHECK: call void @rl_traverse(ptr %slots, ptr %stack)
define void @in_a_pipeline() "rl.stage"="miss" "rl.query-slots"="1" {
  %slots = alloca [640 x i8]
  call void @rl.traverse(ptr %slots)
  ret void
}
