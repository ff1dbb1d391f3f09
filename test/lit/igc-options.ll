; RUN: raylathe-opt --typed-pointers %s -S -o - -igc-resolve-ocl-raytracing-builtins -platformdg2 | FileCheck %s
; RUN: raylathe-opt -opaque-pointers --igc-resolve-ocl-raytracing-builtins --platformPtl -o %t < %s
; RUN: FileCheck %s < %t
; RUN: raylathe-opt %s -igc-resolve-ocl-raytracing-builtins -platformCri | FileCheck %s --check-prefix=CACHE
; RUN: raylathe-opt %s -igc-ocl-merge-allocas -igc-inline-raytracing -lower-global-root-signature-pass \
; RUN:   | FileCheck %s --check-prefix=OTHERS --implicit-check-not='call {{.*}}@rl.{{query|root}}'
; RUN: raylathe-opt %s --igc-push-analysis --inputds --igc-collect-domain-shader-properties \
; RUN:   | FileCheck %s --check-prefix=PUSH
; RUN: raylathe-opt %s -enable-debugify -disable-output 2>&1 | FileCheck %s --check-prefix=DEBUGIFY
; RUN: not raylathe-opt %s -platformz80 2>&1 | FileCheck %s --check-prefix=PLATFORM
; RUN: not raylathe-opt %s -o %t/no/folder 2>&1 | FileCheck %s --check-prefix=OUTPUT

; DEBUGIFY: CheckModuleDebugify: PASS
; DEBUGIFY-NOT: define
; PLATFORM: error: unknown platform z80; the names are {{.*}} dg2
; OUTPUT: error: cannot write

; CHECK: %struct.intel_ray_query_opaque_t = type { ptr, ptr addrspace(1), ptr addrspace(1), i32, i32 }
; CACHE: %struct.intel_ray_query_opaque_t = type { ptr, ptr addrspace(1), ptr addrspace(1), i32, i32, i1 }
%struct.intel_ray_query_opaque_t = type opaque

; CHECK-LABEL: @level(ptr %query)
; CHECK: load i32, ptr
define i32 @level(%struct.intel_ray_query_opaque_t* %query) {
  %level = call i32 @__builtin_IB_intel_query_bvh_level(%struct.intel_ray_query_opaque_t* %query)
  ret i32 %level
}

; OTHERS-LABEL: @others(
; OTHERS: %merged = alloca i32
; OTHERS: call void @rl.traverse(
define i32 @others() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, i32* %a
  store i32 2, i32* %b
  %query = call i32 @rl.query.allocate(i32 0)
  call i1 @rl.query.proceed(i32 %query)
  %word = call i32 @rl.root.global.i32(i32 2)
  ret i32 %word
}

; PUSH-LABEL: @inputs(
; PUSH-SAME: "rl.from-coordinate"="1" [[V:%[^,]*]],
; PUSH-SAME: "rl.from-input"="6" [[SCALAR:%[^,]*]],
; PUSH-SAME: "rl.from-input"="11" [[ELEMENT:%[^,]*]],
; PUSH-SAME: "rl.from-root"="5" [[WORD:%[^,)]*]])
; PUSH: call void @use(float [[V]], float [[SCALAR]], float [[ELEMENT]], float [[WORD]])
define void @inputs() {
  %v = call float @llvm.genx.GenISA.DCL.SystemValue.f32(i32 22)
  %scalar = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 6, i32 8)
  %vector = call <4 x float> @llvm.genx.GenISA.DCL.ShaderInputVec.v4f32(i32 2, i32 1)
  %element = extractelement <4 x float> %vector, i32 3
  %word = call float @llvm.genx.GenISA.RuntimeValue.f32(i32 5)
  call void @use(float %v, float %scalar, float %element, float %word)
  ret void
}

declare void @use(float, float, float, float)
declare i32 @__builtin_IB_intel_query_bvh_level(%struct.intel_ray_query_opaque_t*)
declare i32 @rl.query.allocate(i32)
declare i1 @rl.query.proceed(i32)
declare i32 @rl.root.global.i32(i32)
declare float @llvm.genx.GenISA.DCL.SystemValue.f32(i32)
declare float @llvm.genx.GenISA.DCL.inputVec.f32(i32, i32)
declare <4 x float> @llvm.genx.GenISA.DCL.ShaderInputVec.v4f32(i32, i32)
declare float @llvm.genx.GenISA.RuntimeValue.f32(i32)
