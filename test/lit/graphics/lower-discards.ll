; RUN: raylathe-opt -passes='function(lower-discards,sroa,instsimplify)' %s | FileCheck %s

@memory = external global i32

; CHECK-LABEL: @helpers_leave_at_once(
; CHECK: [[WORD:%.+]] = call i32 @rl.stage.value.i32(i32 15, i32 0)
; CHECK-NEXT: [[HELPER:%.+]] = icmp ne i32 [[WORD]], 0
; CHECK: br i1 [[HELPER]], label %end, label %start
; CHECK: start:
; CHECK-NEXT: store i32 0, ptr @memory
; CHECK: end:
; CHECK-NEXT: [[COLOUR:%.+]] = phi i32 [ 0, {{.*}} ], [ 7, %start ]
; CHECK-NEXT: call void @rl.output.i32(i32 2, i32 [[COLOUR]])
; CHECK-NEXT: ret void
define void @helpers_leave_at_once() "rl.stage"="fragment" {
  %helper = call i1 @rl.is_helper()
  %word = zext i1 %helper to i32
  store i32 %word, ptr @memory
  call void @rl.output.i32(i32 2, i32 7)
  ret void
}

; CHECK-LABEL: @helpers_stay_for_a_derivative(
; CHECK: [[HELPER:%.+]] = icmp ne
; CHECK: [[REAL:%.+]] = xor i1 [[HELPER]], true
; CHECK-NEXT: br i1 [[REAL]]
; CHECK: store i32 1
; CHECK-NEXT: store i32 2
; CHECK: br i1
; CHECK: %old = atomicrmw
; CHECK: [[OLD:%.+]] = phi i32 [ %old, {{.*}} ], [ 0, {{.*}} ]
; CHECK-NEXT: sitofp i32 [[OLD]]
; CHECK-NEXT: call float @rl.derivative
; CHECK: br i1 [[HELPER]], label %end
; CHECK: call void @rl.traverse
define void @helpers_stay_for_a_derivative() "rl.stage"="fragment" {
  store i32 1, ptr @memory
  store i32 2, ptr getelementptr (i8, ptr @memory, i64 4)
  %old = atomicrmw add ptr @memory, i32 1 monotonic
  %x = sitofp i32 %old to float
  %change = call float @rl.derivative(float %x, i32 0, i1 true)
  call void @rl.traverse(ptr @memory)
  store float %change, ptr @memory
  ret void
}

; CHECK: @a_needless_demotion_ends_the_shader() [[DISCARDS:#[0-9]+]]
; CHECK-NOT: store
; CHECK: [[GONE:%.+]] = phi i1
; CHECK-NEXT: [[MASK:%.+]] = select i1 [[GONE]], i32 0, i32 -1
; CHECK-NEXT: call void @rl.output.i32(i32 37, i32 [[MASK]])
define void @a_needless_demotion_ends_the_shader() "rl.stage"="fragment" {
  call void @rl.demote()
  store i32 1, ptr @memory
  ret void
}

; CHECK: @a_discard_overrides_the_sample_mask() [[DISCARDS]]
; CHECK: [[MASK:%.+]] = select i1 {{.*}}, i32 0, i32 5
; CHECK-NEXT: call void @rl.output.i32(i32 37, i32 [[MASK]])
define void @a_discard_overrides_the_sample_mask() "rl.stage"="fragment" {
  call void @rl.output.i32(i32 37, i32 5)
  %taken = load i1, ptr @memory
  br i1 %taken, label %discard, label %keep
discard:
  call void @rl.terminate()
  unreachable
keep:
  ret void
}

; CHECK-LABEL: @helpers_stay_for_harmless_code(
; CHECK-NOT: br i1
; CHECK: ret void
define void @helpers_stay_for_harmless_code() "rl.stage"="fragment" {
  %word = call i64 @rl.root.global.i64(i32 0)
  %table = inttoptr i64 %word to ptr
  %descriptor = getelementptr i8, ptr %table, i64 16
  %address = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 4, i1 false)
  %loaded = load i32, ptr %address
  %sampled = call i32 @sample(ptr %descriptor, i32 %loaded)
  call void @rl.output.i32(i32 0, i32 %sampled)
  ret void
}

; CHECK-LABEL: @a_chosen_descriptor_may_be_stale(
; CHECK: br i1 {{.*}}, label %end
; CHECK: ret void
define void @a_chosen_descriptor_may_be_stale() "rl.stage"="fragment" {
  %word = call i64 @rl.root.global.i64(i32 0)
  %table = inttoptr i64 %word to ptr
  %index = load i64, ptr @memory
  %descriptor = getelementptr i8, ptr %table, i64 %index
  %sampled = call i32 @sample(ptr %descriptor, i32 0)
  call void @rl.output.i32(i32 0, i32 %sampled)
  ret void
}

; CHECK-LABEL: @a_loop_may_not_end(
; CHECK: br i1 {{.*}}, label %end
; CHECK: loop:
define void @a_loop_may_not_end() "rl.stage"="fragment" {
  br label %loop
loop:
  %again = load i1, ptr @memory
  br i1 %again, label %loop, label %after
after:
  ret void
}

; CHECK-LABEL: @other_stages_are_left_alone(
; CHECK-NEXT: store i32 1
define void @other_stages_are_left_alone() "rl.stage"="vertex" {
  store i32 1, ptr @memory
  ret void
}

; CHECK: attributes [[DISCARDS]] = { "rl.discards"

declare i32 @sample(ptr, i32) memory(read)
declare i64 @rl.root.global.i64(i32)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)
declare i1 @rl.is_helper()
declare void @rl.demote()
declare void @rl.terminate()
declare void @rl.output.i32(i32, i32)
declare float @rl.derivative(float, i32, i1)
declare void @rl.traverse(ptr)
