; RUN: raylathe-opt %s -passes=igc-resolve-ocl-raytracing-builtins \
; RUN:   | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=__builtin_IB
; RUN: raylathe-opt %s -passes='igc-resolve-ocl-raytracing-builtins<cache-control>' \
; RUN:   | FileCheck %s --check-prefixes=CHECK,CACHE --implicit-check-not=__builtin_IB

; The module declares no type at all.
; PLAIN: [[QUERY:%struct.intel_ray_query_opaque_t]] = type { ptr, ptr addrspace(1), ptr addrspace(1), i32, i32 }
; CACHE: [[QUERY:%struct.intel_ray_query_opaque_t]] = type { ptr, ptr addrspace(1), ptr addrspace(1), i32, i32, i1 }

; CHECK-LABEL: @init(
; CHECK-SAME: [[MARKED:#[0-9]+]] {
; CHECK-NEXT: %ray_query = alloca [[QUERY]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %ray_query, i32 0, i32 0
; CHECK-NEXT: store ptr %fence, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %ray_query, i32 0, i32 1
; CHECK-NEXT: store ptr addrspace(1) %globals, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %ray_query, i32 0, i32 2
; CHECK-NEXT: store ptr addrspace(1) %stack, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %ray_query, i32 0, i32 3
; CHECK-NEXT: store i32 3, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %ray_query, i32 0, i32 4
; CHECK-NEXT: store i32 5, ptr [[AT]]
; CACHE-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %ray_query, i32 0, i32 5
; CACHE-NEXT: store i1 false, ptr [[AT]]
; CHECK-NEXT: call void @use(ptr %ray_query)
define spir_kernel void @init(ptr %fence, ptr addrspace(1) %globals, ptr addrspace(1) %stack) {
  %q = call ptr @__builtin_IB_intel_init_ray_query(ptr %fence, ptr addrspace(1) %globals, ptr addrspace(1) %stack, i32 3, i32 5)
  call void @use(ptr %q)
  ret void
}

; CHECK-LABEL: @copy(
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %from, i32 0, i32 0
; CHECK-NEXT: [[FENCE:%.*]] = load ptr, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %from, i32 0, i32 1
; CHECK-NEXT: [[GLOBALS:%.*]] = load ptr addrspace(1), ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %from, i32 0, i32 2
; CHECK-NEXT: [[STACK:%.*]] = load ptr addrspace(1), ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %from, i32 0, i32 3
; CHECK-NEXT: [[CONTROL:%.*]] = load i32, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %from, i32 0, i32 4
; CHECK-NEXT: [[LEVEL:%.*]] = load i32, ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %to, i32 0, i32 0
; CHECK-NEXT: store ptr [[FENCE]], ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %to, i32 0, i32 1
; CHECK-NEXT: store ptr addrspace(1) [[GLOBALS]], ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %to, i32 0, i32 2
; CHECK-NEXT: store ptr addrspace(1) [[STACK]], ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %to, i32 0, i32 3
; CHECK-NEXT: store i32 [[CONTROL]], ptr [[AT]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %to, i32 0, i32 4
; CHECK-NEXT: store i32 [[LEVEL]], ptr [[AT]]
; CACHE-NEXT: [[AT:%.*]] = getelementptr [[QUERY]], ptr %to, i32 0, i32 5
; CACHE-NEXT: store i1 true, ptr [[AT]]
; CHECK-NEXT: ret void
define spir_kernel void @copy(ptr %from, ptr %to) {
  %fence = call ptr @__builtin_IB_intel_query_rt_fence(ptr %from)
  %globals = call ptr addrspace(1) @__builtin_IB_intel_query_rt_globals(ptr %from)
  %stack = call ptr addrspace(1) @__builtin_IB_intel_query_rt_stack(ptr %from)
  %control = call i32 @__builtin_IB_intel_query_ctrl(ptr %from)
  %level = call i32 @__builtin_IB_intel_query_bvh_level(ptr %from)
  call void @__builtin_IB_intel_update_ray_query(ptr %to, ptr %fence, ptr addrspace(1) %globals, ptr addrspace(1) %stack, i32 %control, i32 %level)
  call void @__builtin_IB_intel_set_traversal_done_fail(ptr %to)
  ret void
}

; CHECK: @bystander() {
define spir_kernel void @bystander() {
  ret void
}

; CHECK: attributes [[MARKED]] = { "hasSyncRTCalls" }
; CHECK: !"RayQueryAllocSizeInBytes", i32 256}

declare void @use(ptr)
declare ptr @__builtin_IB_intel_init_ray_query(ptr, ptr addrspace(1), ptr addrspace(1), i32, i32)
declare void @__builtin_IB_intel_update_ray_query(ptr, ptr, ptr addrspace(1), ptr addrspace(1), i32, i32)
declare ptr @__builtin_IB_intel_query_rt_fence(ptr)
declare ptr addrspace(1) @__builtin_IB_intel_query_rt_globals(ptr)
declare ptr addrspace(1) @__builtin_IB_intel_query_rt_stack(ptr)
declare i32 @__builtin_IB_intel_query_ctrl(ptr)
declare i32 @__builtin_IB_intel_query_bvh_level(ptr)
declare void @__builtin_IB_intel_set_traversal_done_fail(ptr)
