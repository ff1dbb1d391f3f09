// Stands in for ray-tracing hardware: calls a pipeline's shaders through its binding tables, and keeps their
// stacks.
#pragma once

#include <optional>

#include "cpu/scheduler/queues.h"
#include "cpu/scheduler/ray_list.h"
#include "cpu/scheduler/shader_tables.h"

namespace rl::cpu {

class Tracer {
 public:
  // It hands invocations on to `queues` and `traces`.
  Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues, RayList& traces);

  // The ray generation shader's entry, or 0.
  uint32_t findRayGeneration(abi::Invocation& prototype);

  // Takes Trace, Call, Return and the verdicts on candidates.
  void obey(abi::Action action, std::span<const Task> tasks);

  void afterTraversal(std::span<const Task> tasks);

  // Why the device is lost, if it is.
  const std::optional<Error>& error() const { return error_; }

 private:
  void trace(Task task);
  void call(Task task);
  void pushFrame(Task task);
  void popFrame(uint32_t invocation);
  bool enter(uint32_t invocation, Stage stage, uint64_t record);
  void continueTraversal(uint32_t invocation, bool isKept = true);
  void offerTriangle(uint32_t invocation);
  void offerProcedural(uint32_t invocation);
  void acceptTriangle(uint32_t invocation, bool endsSearch);
  void sortByResult(uint32_t invocation, bool isKept = true);
  void enterClosestHit(uint32_t invocation);
  void endTraces();
  [[gnu::cold]] void fail(uint32_t invocation, const std::string& why);

  abi::QueryRecord& traceOf(uint32_t invocation) const {
    return memory_.at<abi::QueryRecord>(invocation + abi::kTraceSlotOffset);
  }
  abi::FrameArguments& argumentsOf(uint32_t invocation) const {
    return memory_.at<abi::FrameArguments>(invocation + memory_.at(invocation).frame);
  }

  const abi::DispatchGlobals& globals_;
  const WorkerPlan& plan_;
  WorkerMemory memory_;
  std::span<const Site> sites_;
  ShaderTables tables_;
  Queues& queues_;
  RayList& traces_;
  // Sorted first, so that the loops over them have no branch to mispredict.
  FixedList<uint32_t> missed_, hit_, returning_, triangles_, procedurals_;
  std::optional<Error> error_;
};

}  // namespace rl::cpu
