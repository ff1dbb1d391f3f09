// The state of one GPU thread, and what the scheduler and a pipeline's generated code offer each other.
#pragma once

#include "cuda/scheduler/plan.h"
#include "cuda/traversal/slot.h"

namespace rl::cuda {

// Only constant offsets reach into it, so it becomes registers.
struct Thread {
  abi::Invocation invocation;
  Slot slot;
};
static_assert(__builtin_offsetof(Thread, slot) == abi::kTraceSlotOffset);

// Sites of threads that have nothing to run.
constexpr uint32_t kTraversingSite = UINT32_MAX - 2;
constexpr uint32_t kReportingSite = UINT32_MAX - 1;  // retired, as the first of all to fail
constexpr uint32_t kRetiredSite = UINT32_MAX;

}  // namespace rl::cuda

extern "C" {

// --- Generated for each pipeline.

extern const rl::cuda::Plan rl_plan;
extern const __attribute__((address_space(4))) rl::cuda::SiteSizes rl_sites[];

// Each runs the continuation of a site, and returns its outcome. `stack` holds the first frame.
uint32_t rl_run_shader(uint32_t site, const rl::abi::DispatchGlobals*, rl::cuda::Thread*, char* stack);
uint32_t rl_run_candidate_shader(uint32_t site, const rl::abi::DispatchGlobals*, rl::cuda::Thread*,
                                 char* stack);

// --- The bodies of kernels. `localStack` is a variable of the kernel.

// Blocks are workgroups.
void rl_run_workgroup(const rl::cuda::Parameters*, char* localStack);
// Persistent threads, for a compute shader that stops at its traversals.
void rl_run_queries(const rl::cuda::Parameters*, char* localStack);
// Persistent threads, for a ray-tracing pipeline.
void rl_run_rays(const rl::cuda::Parameters*, char* localStack);

// One of these becomes the traversal's rl_on_candidate.
void rl_on_query_candidate(rl::cuda::Slot*, void* context);
void rl_on_ray_candidate(rl::cuda::Slot*, void* context);

// rl_traverse as a real call.
void rl_traverse_by_call(rl::cuda::Slot*, rl::cuda::Stack*);
}
