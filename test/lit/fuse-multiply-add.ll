; RUN: raylathe-opt %s -passes=fuse-multiply-add | FileCheck %s --implicit-check-not=' contract '

; CHECK-LABEL: @sum(
; CHECK-NEXT: %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
define float @sum(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %c, %product
  ret float %sum
}

; CHECK-LABEL: @differences(
; CHECK-NEXT: [[MINUS_C:%.*]] = fneg double %c
; CHECK-NEXT: %first = call double @llvm.fma.f64(double %a, double %b, double [[MINUS_C]])
; CHECK-NEXT: [[MINUS_B:%.*]] = fneg double %b
; CHECK-NEXT: %second = call double @llvm.fma.f64(double [[MINUS_B]], double %c, double %first)
define double @differences(double %a, double %b, double %c) {
  %ab = fmul contract double %a, %b
  %first = fsub contract double %ab, %c
  %bc = fmul contract double %b, %c
  %second = fsub contract double %first, %bc
  ret double %second
}

; CHECK-LABEL: @left_alone(
; CHECK-NOT: fma
; CHECK: ret void
define void @left_alone(float %a, half %h) {
  %precise.product = fmul float %a, %a
  %first = fadd contract float %precise.product, %a
  %product = fmul contract float %a, %a
  %precise.sum = fadd float %product, %a
  %shared = fmul contract float %a, %a
  %twice = fadd contract float %shared, %shared
  %narrow.product = fmul contract half %h, %h
  %narrow.sum = fadd contract half %narrow.product, %h
  ret void
}
