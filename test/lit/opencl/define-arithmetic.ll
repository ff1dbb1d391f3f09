; RUN: raylathe-opt %s -passes='function(opencl-define-arithmetic,opencl-define-arithmetic)' | FileCheck %s

; CHECK-LABEL: @divide(
; CHECK-NEXT: [[ZERO:%.*]] = icmp eq i32 %y, 0
; CHECK-NEXT: [[DIVISOR:%.*]] = select i1 [[ZERO]], i32 1, i32 %y
; CHECK-NEXT: udiv i32 %x, [[DIVISOR]]
define i32 @divide(i32 %x, i32 %y) {
  %quotient = udiv exact i32 %x, %y
  ret i32 %quotient
}

; CHECK-LABEL: @no_poison(
; CHECK-NEXT: fadd float %x, %x
; CHECK-NEXT: @llvm.fptosi.sat.i32.f32
; CHECK-NEXT: add i32 %whole, 1
; CHECK-NEXT: @llvm.ctlz.i32(i32 %next, i1 false)
define i32 @no_poison(float %x) {
  %twice = fadd nnan float %x, %x
  %whole = fptosi float %twice to i32
  %next = add nsw i32 %whole, 1
  %zeros = call i32 @llvm.ctlz.i32(i32 %next, i1 true)
  ret i32 %zeros
}

; CHECK-LABEL: @no_end(
; CHECK-NEXT: ret i32 0
define i32 @no_end() {
  unreachable
}
