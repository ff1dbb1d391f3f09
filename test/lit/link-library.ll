; RUN: split-file %s %t
; RUN: raylathe-opt -passes=link-library %t/uses.ll | FileCheck %s --check-prefix=LINKED \
; RUN:   --implicit-check-not=target- --implicit-check-not=wasm --implicit-check-not=rl_cos
; RUN: raylathe-opt -passes='link-library<define-general>' %t/uses.ll | FileCheck %s --check-prefix=GENERAL
; RUN: raylathe-opt -passes='link-library,always-inline,function(instcombine,simplifycfg,sroa,instcombine)' \
; RUN:   %t/uses.ll | FileCheck %s --check-prefix=FOLDED
; RUN: not raylathe-opt -passes=link-library %t/wrong-type.ll 2>&1 | FileCheck %s --check-prefix=WRONG

; LINKED-DAG: define internal {{.*}} @rl_sin(
; LINKED-DAG: define internal {{.*}} @rl_image_write(
; LINKED-DAG: declare {{.*}} @rl_general_write(
; LINKED-DAG: alwaysinline

; GENERAL: define internal {{.*}} @rl_general_write(

; A declared format leaves no table, no switch and no variable behind.
; FOLDED-LABEL: define void @write(
; FOLDED-NOT: {{alloca|switch|Layout}}
; FOLDED: ret void

; WRONG: the shader library has no function rl_sin of this type

;--- uses.ll
declare float @rl_sin(float)
declare void @rl_image_write(ptr, i32, i32, i32, i32, i32, i32, i32, i32, i32)

define void @write(ptr %image, i32 %x, i32 %y, float %angle) {
  %sine = call float @rl_sin(float %angle)
  %red = bitcast float %sine to i32
  ; A 2D image of R8G8B8A8_UNORM.
  call void @rl_image_write(ptr %image, i32 1, i32 37, i32 %x, i32 %y, i32 0, i32 %red, i32 0, i32 0, i32 0)
  ret void
}

;--- wrong-type.ll
declare double @rl_sin(double)
