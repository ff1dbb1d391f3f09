; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='vectorise<8;lockstep>,function(adce)' | FileCheck %s

declare i32 @rl.subgroup.lane()

; CHECK-LABEL: @a_proved_step_needs_no_branch(
; CHECK-NOT: {{^ *br }}
; CHECK: @llvm.masked.load.v8i32
; CHECK-NOT: {{^ *br }}
; CHECK: ret void
define i32 @a_proved_step_needs_no_branch(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %index = zext nneg i32 %lane to i64
  %address = getelementptr i32, ptr %globals, i64 %index
  %word = load i32, ptr %address
  ret i32 %word
}

; The vector of addresses is computed only where the guess has failed.
; CHECK-LABEL: @a_guessed_step_is_checked(
; CHECK: icmp eq <8 x i32>
; CHECK-NOT: getelementptr {{.*}} <8 x i64>
; CHECK: label %usual, label %rare
; CHECK: store <8 x i32> splat (i32 7)
; CHECK: rare:
; CHECK: getelementptr {{.*}} <8 x i64>
; CHECK-COUNT-8: store i32 7
define i32 @a_guessed_step_is_checked(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %last = load i32, ptr %workgroup
  %clamped = call i32 @llvm.umin.i32(i32 %lane, i32 %last)
  %index = zext i32 %clamped to i64
  %address = getelementptr i32, ptr %globals, i64 %index
  store i32 7, ptr %address
  ret i32 0
}

; CHECK-LABEL: @a_hash_is_not_guessed(
; CHECK-NOT: {{^ *br }}
; CHECK: ret void
define i32 @a_hash_is_not_guessed(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %mixed = xor i32 %lane, 5
  %index = zext i32 %mixed to i64
  %address = getelementptr i32, ptr %globals, i64 %index
  %word = load i32, ptr %address
  ret i32 %word
}
