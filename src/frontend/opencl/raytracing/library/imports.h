// What the library calls but does not define.
#pragma once

#include <stdint.h>

#include "abi/opencl_rays.h"
#include "frontend/opencl/raytracing/failure.h"
#include "ir/ray_value.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __private
#define __global __attribute__((address_space(1)))

extern "C" {
#include "frontend/opencl/raytracing/cl_intel_rt_production.h"

using Fence = struct rtfence_t*;
using GlobalsHandle = __global struct rtglobals_t*;

intel_ray_query_t __builtin_IB_intel_init_ray_query(Fence, GlobalsHandle, __global void* stack,
                                                    uint32_t control, uint32_t level);
void __builtin_IB_intel_update_ray_query(intel_ray_query_t, Fence, GlobalsHandle, __global void* stack,
                                         uint32_t control, uint32_t level);
Fence __builtin_IB_intel_query_rt_fence(intel_ray_query_t);
GlobalsHandle __builtin_IB_intel_query_rt_globals(intel_ray_query_t);
__global void* __builtin_IB_intel_query_rt_stack(intel_ray_query_t);
uint32_t __builtin_IB_intel_query_ctrl(intel_ray_query_t);
uint32_t __builtin_IB_intel_query_bvh_level(intel_ray_query_t);
GlobalsHandle __builtin_IB_intel_get_rt_global_buffer();
void* __builtin_IB_intel_get_rt_stack(GlobalsHandle);
Fence __builtin_IB_intel_dispatch_trace_ray_query(GlobalsHandle, uint32_t level, uint32_t control);
void __builtin_IB_intel_rt_sync(Fence);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace rl::opencl {

// Constants of each kernel, which raytracing.cpp fills in.
[[gnu::const]] bool kernelForwards() asm("raylathe.forwards");
[[gnu::const]] bool kernelMoves() asm("raylathe.moves");

// Makes the launch fail, and returns.
void fail(Failure failure) asm("raylathe.fail");

// Operations of ir/ops.def. Merged calls would have no constant operands.
void initializeSlot(uint32_t handle, uint64_t structure, uint32_t flags, uint32_t mask, float, float, float,
                    float tMin, float, float, float, float tMax) asm("rl.query.initialize");
void abortSlot(uint32_t handle) asm("rl.query.abort");
void commitAt(uint32_t handle, float t) asm("rl.query.commit_procedural");
[[gnu::pure]] uint32_t committedStatus(uint32_t handle) asm("rl.query.committed_status");
[[gnu::pure]] uint32_t candidateType(uint32_t handle) asm("rl.query.candidate_type");
[[gnu::pure, clang::nomerge]] const void* instanceOf(uint32_t handle,
                                                     bool committed) asm("rl.query.instance");
[[gnu::pure, clang::nomerge]] float floatOf(uint32_t handle, ir::RayValue, uint32_t component,
                                            bool committed) asm("rl.query.value.f32");
[[gnu::pure, clang::nomerge]] uint32_t wordOf(uint32_t handle, ir::RayValue, uint32_t component,
                                              bool committed) asm("rl.query.value.i32");

}  // namespace rl::opencl
