// The kernels of compute shaders.
#include "cuda/scheduler/warp.h"
#include "cuda/traversal/traversal.h"

namespace rl::cuda {
namespace {

uint32_t computeEntry() { return rl_plan.entries[unsigned(Stage::Compute)].first; }

// All lanes meet at one copy of the traversal, wherever their shaders stopped for it. A continuation that
// finds a candidate runs inside the traversal.
class QueryRunner {
 public:
  QueryRunner(const Parameters& parameters, char* frame) : parameters_(parameters), frame_(frame) {}

  void run(Stack& stack) {
    for (;;) {
      uint32_t next;
      while ((next = leastOfWarp(site_)) < kTraversingSite) {
        if (next == rl_plan.vacantSite)
          refill();
        else if (next == site_)
          obey(rl_run_shader(next, &parameters_.globals, &thread_, frame_));
      }
      if (next == kRetiredSite) return;
      traverse(stack);
    }
  }

  void judgeCandidate() {
    obey(rl_run_candidate_shader(resumption_, &parameters_.globals, &thread_, frame_));
    hasLeft_ = site_ != kTraversingSite || control() == abi::kControlInitial;
    if (!hasLeft_) return;
    left_ = {query().state, thread_.slot.visit};
    setControl(query(), abi::kControlDone);
  }

 private:
  abi::QueryRecord& query() { return thread_.slot.query; }
  uint32_t control() { return query().state & abi::kStateControlMask; }

  void refill() {
    Supply::Outcome outcome = supply_.take(parameters_, site_ == rl_plan.vacantSite, thread_.invocation);
    if (outcome != Supply::kNothing) site_ = outcome == Supply::kTaken ? computeEntry() : kRetiredSite;
  }

  void obey(uint32_t outcome) {
    abi::Action action = abi::actionOf(outcome);
    resumption_ = abi::siteOf(outcome);
    site_ = action == abi::Action::Traverse ? kTraversingSite
            : action == abi::Action::Yield  ? resumption_
                                            : rl_plan.vacantSite;
  }

  void traverse(Stack& stack) {
    forgetCandidate(thread_.slot);
    if (site_ != kTraversingSite) return;
    hasLeft_ = false;
    left_ = {};
    if (control() != abi::kControlDone) {
      if (!rl_plan.yields) presumeNewRay(query());
      rl_traverse_with_candidates(&thread_.slot, &stack, this);
    }
    if (hasLeft_) {
      query().state = left_.state;
      thread_.slot.visit = left_.visit;
    } else {
      site_ = resumption_;
    }
  }

  const Parameters& parameters_;
  char* frame_;
  Thread thread_{};
  Supply supply_;
  uint32_t site_ = rl_plan.vacantSite;
  uint32_t resumption_ = 0;
  // A shader may go from a candidate to another ray, a yield or its end. Ending the traversal overwrites
  // these.
  bool hasLeft_ = false;
  struct {
    uint32_t state, visit;
  } left_{};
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

void rl_on_query_candidate(Slot*, void* context) { static_cast<QueryRunner*>(context)->judgeCandidate(); }

void rl_run_queries(const Parameters* parameters, char* localStack) {
  Stack stack;
  QueryRunner(*parameters, localStack).run(stack);
}

[[gnu::noinline]] void rl_traverse_by_call(Slot* slot, Stack* stack) {
  Slot inRegisters = *slot;
  rl_traverse(&inRegisters, stack);
  *slot = inRegisters;
}
