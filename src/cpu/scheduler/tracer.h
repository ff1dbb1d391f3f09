// Stands in for ray-tracing hardware: calls a pipeline's shaders through its binding tables, and keeps their
// stacks.
#pragma once

#include <optional>

#include "cpu/scheduler/fixed_list.h"
#include "cpu/scheduler/queues.h"

namespace rl::cpu {

class Tracer {
 public:
  // It hands invocations on to `queues`.
  Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues);

  // The ray generation shader's entry, or 0.
  uint32_t findRayGeneration(abi::Invocation& prototype);

  // Takes Trace and Call with their return site, Return, and the verdicts on candidates.
  void obey(abi::Action action, std::span<const uint32_t> invocations, uint32_t returnSite);

  size_t rayCount() const { return slots_.size(); }
  void traverse();

  // Why the device is lost, if it is.
  const std::optional<Error>& error() const { return error_; }

 private:
  // One more than the results of a traversal.
  static constexpr size_t kSkipsClosestHit = kTraversalResults;

  void trace(std::span<const uint32_t> invocations, uint32_t returnSite);
  void call(std::span<const uint32_t> invocations, uint32_t returnSite);
  void pushFrame(uint32_t invocation, uint32_t returnSite, uint32_t frameSize);
  void popFrames(std::span<const uint32_t> invocations);
  template <class RecordOf, class Otherwise>
  void enter(std::span<const uint32_t> invocations, Stage stage, RecordOf recordOf, Otherwise otherwise);
  void continueTraversal(uint32_t invocation, bool isKept = true) {
    slots_.add(invocation + abi::kTraceSlotOffset, isKept);
  }
  void acceptTriangle(uint32_t invocation, bool endsSearch);
  void sort(uint32_t invocation, size_t result, bool isKept = true);
  void offerCandidates();
  void endTraces();
  [[gnu::cold]] void fail(uint32_t invocation, abi::Fault::Kind kind, Stage stage = {}, uint64_t record = 0);

  abi::QueryRecord& traceOf(uint32_t invocation) const {
    return *reinterpret_cast<abi::QueryRecord*>(memory_.base + invocation + abi::kTraceSlotOffset);
  }
  abi::FrameArguments& argumentsOf(uint32_t invocation) const {
    return memory_.at<abi::FrameArguments>(invocation + memory_.at(invocation).frame);
  }

  const LaunchState& launch_;
  WorkerMemory memory_;
  std::span<const Site> sites_;
  Queues& queues_;
  FixedList<uint32_t> slots_;  // that wait for traversal
  // Sorted first, so that the loops over them have no branch to mispredict.
  std::array<FixedList<uint32_t>, kSkipsClosestHit + 1> byResult_;
  std::optional<Error> error_;
};

}  // namespace rl::cpu
