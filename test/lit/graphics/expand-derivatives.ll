; RUN: raylathe-opt -passes='expand-derivatives' %s | FileCheck %s

; CHECK-LABEL: @fine_along_y(
; CHECK-NEXT: [[LANE:%.+]] = call i32 @rl.builtin(i32 6, i32 0)
; CHECK-NEXT: [[FROM:%.+]] = and i32 [[LANE]], -3
; CHECK-NEXT: [[TO:%.+]] = or i32 [[FROM]], 2
; CHECK-NEXT: call i32 @rl.subgroup.ballot(i1 true)
; CHECK-NEXT: [[BEFORE:%.+]] = call float @rl.subgroup.shuffle.f32(float %x, i32 [[FROM]])
; CHECK-NEXT: [[AFTER:%.+]] = call float @rl.subgroup.shuffle.f32(float %x, i32 [[TO]])
; CHECK: [[CHANGE:%.+]] = fsub float [[AFTER]], [[BEFORE]]
; CHECK-NEXT: %change = select i1 {{.*}}, float [[CHANGE]], float 0.0
define float @fine_along_y(float %x) {
  %change = call float @rl.derivative(float %x, i32 1, i1 true)
  ret float %change
}

; CHECK-LABEL: @coarse_along_x(
; CHECK: [[FROM:%.+]] = and i32 {{.*}}, -4
; CHECK-NEXT: or i32 [[FROM]], 1
define float @coarse_along_x(float %x) {
  %change = call float @rl.derivative(float %x, i32 0, i1 false)
  ret float %change
}

declare float @rl.derivative(float, i32, i1)
