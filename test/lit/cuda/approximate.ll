; RUN: raylathe-opt %s -passes=allow-approximation,approximate | FileCheck %s
; RUN: raylathe-opt %s -passes=approximate | FileCheck %s --check-prefix=UNMARKED
; UNMARKED-NOT: nvvm

; CHECK-LABEL: @divisions(
; CHECK-NEXT: [[INVERSE:%.*]] = call float @llvm.nvvm.rcp.approx.ftz.f(float %b)
; CHECK-NEXT: %ratio = fmul float %a, [[INVERSE]]
; CHECK-NEXT: %quarter = fmul float %ratio, 2.500000e-01
define float @divisions(float %a, float %b) {
  %ratio = fdiv float %a, %b
  %quarter = fdiv float %ratio, 4.0
  ret float %quarter
}

; CHECK-LABEL: @roots(
; CHECK-NEXT: %root = call float @llvm.nvvm.sqrt.approx.ftz.f(float %a)
; CHECK-NEXT: %inverse = call float @llvm.nvvm.rsqrt.approx.ftz.f(float %a)
define float @roots(float %a) {
  %root = call float @llvm.sqrt.f32(float %a)
  %inverse = fdiv float 1.0, %root
  ret float %inverse
}

; CHECK-LABEL: @doubles(
; CHECK-NEXT: fdiv double %a, %b
define double @doubles(double %a, double %b) {
  %ratio = fdiv double %a, %b
  ret double %ratio
}
