; RUN: split-file %s %t
; RUN: not raylathe-opt %t/calls.ll -igc-resolve-ocl-raytracing-builtins -platformtgllp 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PLATFORM --implicit-check-not=error
; RUN: raylathe-opt %t/none.ll -igc-resolve-ocl-raytracing-builtins -platformtgllp > %t/after
; RUN: raylathe-opt %t/none.ll | diff - %t/after
; RUN: not raylathe-opt %t/type.ll -igc-resolve-ocl-raytracing-builtins 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not raylathe-opt %t/object.ll -igc-resolve-ocl-raytracing-builtins 2>&1 | FileCheck %s --check-prefix=OBJECT

; PLATFORM: error: first calls __builtin_IB_intel_rt_sync, but OpenCL's ray-tracing extension needs a supported platform
; TYPE: error: f calls __builtin_IB_intel_query_ctrl, but that builtin has another type
; OBJECT: struct intel_ray_query_opaque_t is defined otherwise

;--- calls.ll
define spir_kernel void @first() {
  call void @__builtin_IB_intel_rt_sync(ptr null)
  ret void
}
define spir_kernel void @second() {
  call void @__builtin_IB_intel_rt_sync(ptr null)
  ret void
}
declare void @__builtin_IB_intel_rt_sync(ptr)

;--- none.ll
define spir_kernel void @f() {
  ret void
}
declare void @__builtin_IB_intel_rt_sync(ptr)

;--- type.ll
define void @f() {
  call i32 @__builtin_IB_intel_query_ctrl()
  ret void
}
declare i32 @__builtin_IB_intel_query_ctrl()

;--- object.ll
%struct.intel_ray_query_opaque_t = type { i8 }
define void @f() {
  %q = alloca %struct.intel_ray_query_opaque_t
  call i32 @__builtin_IB_intel_query_ctrl(ptr %q)
  ret void
}
declare i32 @__builtin_IB_intel_query_ctrl(ptr)
