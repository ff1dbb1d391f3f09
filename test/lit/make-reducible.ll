; RUN: raylathe-opt %s -passes=make-reducible | FileCheck %s

; Each edge from %latch brings its own value to the guard, or to its entry.
; CHECK-LABEL: @a_branch_to_two_entries(
; CHECK-DAG: phi i32 {{.*}}[ 10, %latch.first_crit_edge ]
; CHECK-DAG: phi i32 {{.*}}[ 20, %latch.second_crit_edge ]
; CHECK-DAG: {{^}}irr.guard:
define i32 @a_branch_to_two_entries(i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %first, label %second
first:
  %x = phi i32 [1, %entry], [10, %latch]
  br label %second
second:
  %y = phi i32 [2, %entry], [%x, %first], [20, %latch]
  br i1 %b, label %latch, label %exit
latch:
  br i1 %c, label %first, label %second
exit:
  ret i32 %y
}
