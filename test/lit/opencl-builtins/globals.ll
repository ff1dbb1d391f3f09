; RUN: raylathe-opt %s -passes='igc-resolve-ocl-raytracing-builtins,function(sroa,instcombine<no-verify-fixpoint>,simplifycfg)' \
; RUN:   | FileCheck %s --implicit-check-not=__builtin_IB

; 64 bytes and 96 for each level, rounded up to 64.
; CHECK-LABEL: @zero_levels_are_eight(
; CHECK: getelementptr i8, ptr %base, i64 -832
define ptr @zero_levels_are_eight(ptr %base) {
  %globals = alloca {ptr, i32}
  %fields = insertvalue {ptr, i32} {ptr null, i32 0}, ptr %base, 0
  store {ptr, i32} %fields, ptr %globals
  %handle = addrspacecast ptr %globals to ptr addrspace(1)
  %record = call ptr @__builtin_IB_intel_get_rt_stack(ptr addrspace(1) %handle)
  ret ptr %record
}

; CHECK-LABEL: @stacks(
; CHECK-NEXT: %rt_stacks = alloca [1280 x i8], align 64
; CHECK: [[BASE:%.*]] = getelementptr {{.*}}i8, ptr %rt_stacks, i64 256
; CHECK: call void @use(ptr nonnull %rt_stacks, ptr nonnull [[BASE]], ptr nonnull [[BASE]])
define void @stacks() {
  %globals = call ptr addrspace(1) @__builtin_IB_intel_get_rt_global_buffer()
  %record = call ptr @__builtin_IB_intel_get_rt_stack(ptr addrspace(1) %globals)
  %own = call ptr @__builtin_IB_intel_get_thread_btd_stack(ptr addrspace(1) %globals)
  %shared = call ptr @__builtin_IB_intel_get_global_btd_stack(ptr addrspace(1) %globals)
  call void @use(ptr %record, ptr %own, ptr %shared)
  ret void
}

; CHECK-LABEL: @each_has_its_query(
; CHECK-NEXT: [[FIRST:%.*]] = call i32 @rl.query.allocate(i32 0)
; CHECK-NEXT: [[SECOND:%.*]] = call i32 @rl.query.allocate(i32 0)
; CHECK-NEXT: @rl.query.proceed(i32 [[SECOND]])
; CHECK-NEXT: @rl.query.proceed(i32 [[FIRST]])
; CHECK-NEXT: ret void
define void @each_has_its_query() {
  %first = call ptr addrspace(1) @__builtin_IB_intel_get_rt_global_buffer()
  %second = call ptr addrspace(1) @__builtin_IB_intel_get_rt_global_buffer()
  call ptr @__builtin_IB_intel_dispatch_trace_ray_query(ptr addrspace(1) %second, i32 0, i32 0)
  call ptr @__builtin_IB_intel_dispatch_trace_ray_query(ptr addrspace(1) %first, i32 1, i32 3)
  ret void
}

; Level 9 is level 1, and control 6 commits.
; CHECK-LABEL: @dispatch_masks(
; CHECK-NEXT: @rl.query.allocate(
; CHECK-NEXT: [[QUERY:%.*]] = call i32 @rl.query.allocate(
; CHECK-COUNT-6: @rl.query.allocate(
; CHECK-NEXT: @rl.query.candidate_type(i32 [[QUERY]])
; CHECK: [[T:%.*]] = call float @rl.query.value.f32(i32 [[QUERY]], i32 3, i32 0, i1 false)
; CHECK-NEXT: @rl.query.commit_procedural(i32 [[QUERY]], float [[T]])
; CHECK: @rl.query.commit_triangle(i32 [[QUERY]])
; CHECK: @rl.query.proceed(i32 [[QUERY]])
; CHECK: [[STATUS:%.*]] = call i32 @rl.query.committed_status(i32 [[QUERY]])
; CHECK: shl i32 [[STATUS]], 1
; CHECK: [[TYPE:%.*]] = call i32 @rl.query.candidate_type(i32 [[QUERY]])
; CHECK: shl i32 [[TYPE]], 3
; CHECK: [[FENCE:%.*]] = inttoptr
; CHECK-NEXT: ret ptr [[FENCE]]
define ptr @dispatch_masks() "rl.bvh-levels"="8" {
  %globals = call ptr addrspace(1) @__builtin_IB_intel_get_rt_global_buffer()
  %packed = call ptr @__builtin_IB_intel_dispatch_trace_ray_query(ptr addrspace(1) %globals, i32 9, i32 6)
  call void @__builtin_IB_intel_rt_sync(ptr %packed)
  %fence = call ptr @__builtin_IB_post_process_ray_query_return(ptr %packed)
  ret ptr %fence
}

; CHECK: !"RayQueryAllocSizeInBytes", i32 832}

declare void @use(ptr, ptr, ptr)
declare ptr addrspace(1) @__builtin_IB_intel_get_rt_global_buffer()
declare ptr @__builtin_IB_intel_get_rt_stack(ptr addrspace(1))
declare ptr @__builtin_IB_intel_get_thread_btd_stack(ptr addrspace(1))
declare ptr @__builtin_IB_intel_get_global_btd_stack(ptr addrspace(1))
declare ptr @__builtin_IB_intel_dispatch_trace_ray_query(ptr addrspace(1), i32, i32)
declare void @__builtin_IB_intel_rt_sync(ptr)
declare ptr @__builtin_IB_post_process_ray_query_return(ptr)
