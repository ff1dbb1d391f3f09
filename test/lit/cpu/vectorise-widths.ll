; RUN: raylathe-opt %s -passes='vectorise<1>' | FileCheck %s --check-prefix=ONE
; RUN: raylathe-opt %s -passes='vectorise<16>' | FileCheck %s --check-prefix=SIXTEEN
; RUN: not raylathe-opt %s -passes='vectorise<3>' 2>&1 | FileCheck %s --check-prefix=THREE

; ONE: define internal i32 @main.lane(
; ONE: %root = call float @llvm.sqrt.f32(
; ONE: define void @main(ptr %globals, ptr %workgroup, ptr %memory, ptr %batch)
; ONE: call i32 @main.lane(ptr %globals, ptr %workgroup,

; SIXTEEN: call <16 x float> @llvm.sqrt.v16f32(
; SIXTEEN: call <16 x float> @llvm.minnum.v16f32(
; SIXTEEN-NOT: fptosi.sat.v16
; SIXTEEN: fptosi <16 x float>

; THREE: the width must be 1, 8 or 16

define i32 @main(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %x = load float, ptr %invocation
  %root = call float @llvm.sqrt.f32(float %x)
  %narrow = fptrunc float %root to half
  %least = call half @llvm.minnum.f16(half %narrow, half 1.0)
  %wide = fpext half %least to float
  %rounded = call i32 @llvm.fptosi.sat.i32.f32(float %wide)
  ret i32 %rounded
}
