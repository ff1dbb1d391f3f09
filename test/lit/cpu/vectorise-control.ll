; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lcssa),vectorise<8>,function(adce)' > %t
; RUN: FileCheck %s < %t
; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lcssa),vectorise<8>,function(adce)' | diff %t -

; What comes from %globals is the same in all lanes, and what comes from %invocation is not.

; CHECK-LABEL: define void @uniform_values_stay_scalar(ptr %globals, ptr %workgroup, ptr %memory, ptr %batch)
; CHECK: %uniform = load i32, ptr %globals
; CHECK: %square = mul i32 %uniform, %uniform
; CHECK: %sum = add <8 x i32>
define i32 @uniform_values_stay_scalar(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %uniform = load i32, ptr %globals
  %square = mul i32 %uniform, %uniform
  %varying = load i32, ptr %invocation
  %sum = add nsw i32 %varying, %square
  ret i32 %sum
}

; CHECK-LABEL: @uniform_branches_stay_branches(
; CHECK: %condition = load i1
; CHECK-NOT: <8 x i1>
; CHECK: br i1
; CHECK: %loaded = load i32
; CHECK: phi i32
; CHECK: %square = mul i32
define i32 @uniform_branches_stay_branches(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  %condition = load i1, ptr %globals
  br i1 %condition, label %then, label %join
then:
  %loaded = load i32, ptr %workgroup
  br label %join
join:
  %value = phi i32 [0, %entry], [%loaded, %then]
  %square = mul i32 %value, %value
  ret i32 %square
}

; The address may be null where no lane enters.
; CHECK-LABEL: @a_uniform_load_waits_behind_a_guard(
; CHECK: %condition = icmp eq <8 x i32>
; CHECK: br i1 {{.*}}, label %entered, label %skipped
; CHECK: entered:
; CHECK: %loaded = load i32, ptr %address
; CHECK: skipped:
; CHECK: %square = mul <8 x i32>
define i32 @a_uniform_load_waits_behind_a_guard(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  %address = load ptr, ptr %globals
  %varying = load i32, ptr %invocation
  %condition = icmp eq i32 %varying, 0
  br i1 %condition, label %then, label %join
then:
  %loaded = load i32, ptr %address
  br label %join
join:
  %value = phi i32 [0, %entry], [%loaded, %then]
  %square = mul i32 %value, %value
  ret i32 %square
}

; CHECK-LABEL: @a_little_arithmetic_needs_no_guard(
; CHECK-NOT: br
; CHECK: select <8 x i1>
; CHECK-NOT: br
; CHECK: ret void
define i32 @a_little_arithmetic_needs_no_guard(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  %varying = load i32, ptr %invocation
  %condition = icmp ugt i32 %varying, 9
  br i1 %condition, label %then, label %join
then:
  %square = mul i32 %varying, %varying
  br label %join
join:
  %value = phi i32 [0, %entry], [%square, %then]
  ret i32 %value
}

; CHECK-LABEL: @idle_lanes_divide_by_one(
; CHECK: [[DIVISOR:%.*]] = select <8 x i1> {{.*}}, <8 x i64> splat (i64 1)
; CHECK: %quotient = udiv <8 x i64> {{.*}}, [[DIVISOR]]
define i32 @idle_lanes_divide_by_one(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %varying = load i64, ptr %invocation
  %quotient = udiv i64 100, %varying
  %low = trunc i64 %quotient to i32
  ret i32 %low
}

; CHECK-LABEL: @words_divide_as_doubles(
; CHECK: fdiv <8 x double>
define i32 @words_divide_as_doubles(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %varying = load i32, ptr %invocation
  %quotient = udiv i32 100, %varying
  ret i32 %quotient
}

; The counter is the same for all lanes in the loop, but they leave with different values.
; CHECK-LABEL: @divergent_loop(
; CHECK: %next = add i32
; CHECK: %again = icmp ult <8 x i32>
; CHECK: loop.done:
; CHECK: %square = mul <8 x i32>
define i32 @divergent_loop(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  %limit = load i32, ptr %invocation
  br label %body
body:
  %i = phi i32 [0, %entry], [%next, %body]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %body, label %end
end:
  %square = mul i32 %next, %next
  ret i32 %square
}

; CHECK-LABEL: @ballots_and_broadcasts_are_uniform(
; CHECK: %sum = add i32
define i32 @ballots_and_broadcasts_are_uniform(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %varying = load i32, ptr %invocation
  %vote = icmp eq i32 %varying, 0
  %lanes = call i32 @rl.subgroup.ballot(i1 %vote)
  %third = call i32 @rl.subgroup.shuffle.i32(i32 %varying, i32 3)
  %sum = add i32 %lanes, %third
  ret i32 %sum
}

; Otherwise a switch would cost a blend for every case and variable.
; CHECK-LABEL: @only_edges_that_change_a_value_blend_it(
; CHECK: select <8 x i1> {{.*}}, <8 x float> splat (float 2.0{{.*}}), <8 x float> %old
; CHECK-NOT: select {{.*}} <8 x float>
; CHECK: ret void
define i32 @only_edges_that_change_a_value_blend_it(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  %loaded = load float, ptr %invocation
  %old = fneg float %loaded
  %isFirst = fcmp oeq float %old, 0.0
  br i1 %isFirst, label %join, label %second
second:
  %isSecond = fcmp oeq float %old, 1.0
  br i1 %isSecond, label %join, label %third
third:
  %isThird = fcmp oeq float %old, 3.0
  br i1 %isThird, label %join, label %changed
changed:
  br label %join
join:
  %value = phi float [%old, %entry], [%old, %second], [%old, %third], [2.0, %changed]
  %bits = bitcast float %value to i32
  ret i32 %bits
}
