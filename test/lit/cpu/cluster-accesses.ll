; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='cluster-accesses' > %t
; RUN: FileCheck %s < %t

; CHECK-LABEL: @gathers_runs(
; CHECK: %x = load
; CHECK-NOT: {{store|fmul}}
; CHECK: %y = load
; CHECK: %square = fmul
; CHECK: store float %x,
; CHECK-NEXT: store float %square,
define void @gathers_runs(ptr noalias %from, ptr noalias %to) {
  %x = load float, ptr %from
  store float %x, ptr %to
  %square = fmul float %x, %x
  %from.y = getelementptr i8, ptr %from, i64 4
  %y = load float, ptr %from.y
  %to.y = getelementptr i8, ptr %to, i64 4
  store float %square, ptr %to.y
  ret void
}

; CHECK-LABEL: @respects_aliases(
; CHECK: %x = load
; CHECK: store float %x,
; CHECK: %y = load
; CHECK: store float %y,
define void @respects_aliases(ptr %from, ptr %to) {
  %x = load float, ptr %from
  store float %x, ptr %to
  %from.y = getelementptr i8, ptr %from, i64 4
  %y = load float, ptr %from.y
  %to.y = getelementptr i8, ptr %to, i64 4
  store float %y, ptr %to.y
  ret void
}

; CHECK-LABEL: @invariant_loads_pass_any_store(
; CHECK: %y = load
; CHECK: store
define void @invariant_loads_pass_any_store(ptr %globals, ptr %from, ptr %to) {
  %x = load float, ptr %from
  store float %x, ptr %to
  %from.y = getelementptr i8, ptr %from, i64 4
  %y = load float, ptr %from.y, !invariant.load !{}
  ret void
}

; CHECK-LABEL: @pushed_words_stay_by_their_uses(
; CHECK: store
; CHECK: %y = load
define void @pushed_words_stay_by_their_uses(ptr %globals, ptr %to) {
  %x = load float, ptr %globals, !invariant.load !{}
  store float %x, ptr %to
  %pushed = getelementptr i8, ptr %globals, i64 -4
  %y = load float, ptr %pushed, !invariant.load !{}
  ret void
}

; CHECK-LABEL: @nothing_passes_a_fence(
; CHECK: store i32 1
; CHECK: fence
; CHECK: store i32 2
define void @nothing_passes_a_fence(ptr %to) {
  store i32 1, ptr %to
  fence release
  %to.y = getelementptr i8, ptr %to, i64 4
  store i32 2, ptr %to.y
  ret void
}
