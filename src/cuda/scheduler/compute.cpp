// The kernels of compute shaders.
#include "cuda/scheduler/warp.h"
#include "cuda/traversal/traversal.h"

namespace rl::cuda {
namespace {

uint32_t computeEntry() { return rl_plan.entries[unsigned(Stage::Compute)].first; }

// All lanes meet at one copy of the traversal, wherever their shaders stopped for it.
class QueryRunner {
 public:
  QueryRunner(const Parameters& parameters, char* frame) : parameters_(parameters), frame_(frame) {}

  void run(Stack& stack) {
    for (uint32_t next; (next = leastOfWarp(site_)) != kRetiredSite;) {
      if (next == kTraversingSite)
        traverse(stack);
      else if (next == rl_plan.vacantSite)
        refill();
      else if (next == site_)
        obey(rl_run_shader(next, &parameters_.globals, &thread_, frame_));
    }
  }

 private:
  void refill() {
    Supply::Outcome outcome = supply_.take(parameters_, site_ == rl_plan.vacantSite, thread_.invocation);
    if (outcome != Supply::kNothing) site_ = outcome == Supply::kTaken ? computeEntry() : kRetiredSite;
  }

  void obey(uint32_t outcome) {
    abi::Action action = abi::actionOf(outcome);
    resumption_ = abi::siteOf(outcome);
    hasEnded_ = false;
    site_ = action == abi::Action::Traverse ? kTraversingSite
            : action == abi::Action::Yield  ? resumption_
                                            : rl_plan.vacantSite;
  }

  // A lane with a candidate goes on at once. Those whose traversal has ended have much more to do, so they
  // wait until they are many.
  void traverse(Stack& stack) {
    bool isBusy = site_ == kTraversingSite && !hasEnded_;
    uint32_t leastLanes = countWhere(isBusy) * rl_plan.leastShare / kWarpSize;
    forgetCandidate(thread_.slot);
    if (isBusy && !rl_traverse_or_pause(&thread_.slot, &stack, leastLanes)) {
      hasEnded_ = (thread_.slot.query.state & abi::kStateControlMask) == abi::kControlDone;
      if (!hasEnded_) site_ = resumption_;
    }
    bool areManyEnded = countWhere(isBusy && !hasEnded_) < rl_plan.leastTraversing;
    if (site_ == kTraversingSite && hasEnded_ && areManyEnded) site_ = resumption_;
  }

  const Parameters& parameters_;
  char* frame_;
  Thread thread_{};
  Supply supply_;
  uint32_t site_ = rl_plan.vacantSite;
  uint32_t resumption_ = 0;
  bool hasEnded_ = false;
};

}  // namespace
}  // namespace rl::cuda

using namespace rl::cuda;

void rl_run_workgroup(const Parameters* parameters, char* localStack) {
  Thread thread{};
  const uint32_t *size = rl_plan.workgroupSize, *first = parameters->tiling.first;
  uint32_t index = __nvvm_read_ptx_sreg_tid_x();
  thread.invocation.id[0] = first[0] + __nvvm_read_ptx_sreg_ctaid_x() * size[0] + index % size[0];
  thread.invocation.id[1] = first[1] + __nvvm_read_ptx_sreg_ctaid_y() * size[1] + index / size[0] % size[1];
  thread.invocation.id[2] = first[2] + __nvvm_read_ptx_sreg_ctaid_z() * size[2] + index / size[0] / size[1];
  rl_run_shader(computeEntry(), &parameters->globals, &thread, localStack);
}

void rl_run_queries(const Parameters* parameters, char* localStack) {
  Stack stack;
  QueryRunner(*parameters, localStack).run(stack);
}

[[gnu::noinline]] void rl_traverse_by_call(Slot* slot, Stack* stack) {
  Slot inRegisters = *slot;
  rl_traverse(&inRegisters, stack);
  *slot = inRegisters;
}
