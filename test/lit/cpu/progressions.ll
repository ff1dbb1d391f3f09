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

; One comparison is for the clamp and one for the bounds. No row can wrap round below such a clamp.
; CHECK-LABEL: @a_distant_clamp_proves_order(
; CHECK-COUNT-2: icmp ult i32
; CHECK-NOT: icmp ult i32
; CHECK: label %usual, label %rare
define i32 @a_distant_clamp_proves_order(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %first = load i32, ptr %workgroup
  %id = add i32 %lane, %first
  %clamped = call i32 @llvm.umin.i32(i32 %id, i32 1073741822)
  %offset = shl i32 %clamped, 2
  %wide = zext i32 %offset to i64
  %within = getelementptr i8, ptr %globals, i64 %wide
  %inside = icmp ult i32 %offset, %first
  %address = select i1 %inside, ptr %within, ptr %workgroup
  store i32 7, ptr %address
  ret i32 0
}

; CHECK-LABEL: @a_product_that_may_wrap_is_checked_once(
; CHECK-COUNT-3: icmp ult i32
; CHECK-NOT: icmp ult i32
; CHECK: label %usual, label %rare
define i32 @a_product_that_may_wrap_is_checked_once(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %first = load i32, ptr %workgroup
  %id = add i32 %lane, %first
  %clamped = call i32 @llvm.umin.i32(i32 %id, i32 1073741830)
  %offset = shl i32 %clamped, 2
  %wide = zext i32 %offset to i64
  %within = getelementptr i8, ptr %globals, i64 %wide
  %inside = icmp ult i32 %offset, %first
  %address = select i1 %inside, ptr %within, ptr %workgroup
  store i32 7, ptr %address
  ret i32 0
}

; CHECK-LABEL: @a_rare_block_stays_rare(
; CHECK: label %entered, label %skipped, !prof
define i32 @a_rare_block_stays_rare(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %chosen = load i32, ptr %workgroup
  %other = icmp ne i32 %lane, %chosen
  br i1 %other, label %done, label %seldom, !prof !{!"branch_weights", i32 1048575, i32 1}
seldom:
  store i32 7, ptr %globals
  br label %done
done:
  ret i32 0
}

; CHECK-LABEL: @scalars_rule_out_a_rare_block(
; CHECK-NOT: icmp ult <8 x i32>
; CHECK: icmp uge i32 {{.*}}, 15
; CHECK: rare:
; CHECK: icmp ult <8 x i32>
define i32 @scalars_rule_out_a_rare_block(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %lane = call i32 @rl.subgroup.lane()
  %end = load i32, ptr %workgroup
  %distance = sub i32 %lane, %end
  %near = icmp ult i32 %distance, 15
  br i1 %near, label %seldom, label %done, !prof !{!"branch_weights", i32 1, i32 1048575}
seldom:
  store i32 7, ptr %globals
  br label %done
done:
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
