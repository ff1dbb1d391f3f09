// Stands in for ray-tracing hardware: calls a pipeline's shaders through its binding tables, and keeps their
// stacks.
#pragma once

#include <optional>

#include "cpu/scheduler/queues.h"
#include "cpu/scheduler/traversals.h"
#include "debug/watcher.h"

namespace rl::cpu {

class Tracer {
 public:
  // It hands invocations on to `queues`. `watcher` may be null.
  Tracer(const LaunchState& launch, WorkerMemory memory, Queues& queues, debug::Watcher* watcher);

  // The ray generation shader's entry, or 0.
  uint32_t findRayGeneration(abi::Invocation& prototype);

  // Takes Trace and Call with their return site, Return, and the verdicts on candidates.
  void obey(abi::Action action, std::span<const uint32_t> invocations, uint32_t returnSite);

  size_t rayCount() { return traces_.waiting().size(); }
  void traverse();

  // Why the device is lost, if it is.
  const std::optional<Error>& error() const { return error_; }

 private:
  // All that decides where an invocation goes.
  struct Entrance {
    uint64_t record;
    uint32_t frame, returnSite;
  };

  void trace(std::span<const uint32_t> invocations, uint32_t returnSite);
  void call(std::span<const uint32_t> invocations, uint32_t returnSite);
  template <uint32_t Offset>
  void popFrames(std::span<const uint32_t> items);
  template <Stage Entered, uint32_t Offset, class RecordOf, class Otherwise>
  void enter(std::span<const uint32_t> items, RecordOf recordOf, Otherwise otherwise);
  template <Stage Entered, uint32_t Offset, class RecordOf, class Otherwise>
  uint32_t enterEach(std::span<const uint32_t> items, RecordOf recordOf, Otherwise otherwise);
  template <uint32_t Offset, class RecordOf>
  size_t follow(std::span<const uint32_t> items, RecordOf recordOf, Entrance entrance,
                const abi::Invocation& leader, uint32_t site);
  void acceptTriangle(uint32_t slot, bool endsSearch);
  void endSearch(uint32_t slot, bool isKept = true);
  void offerCandidates();
  void endTraces();
  // False in checking mode, where the launch goes on.
  [[gnu::cold]] bool fail(uint32_t invocation, abi::Fault::Kind kind, Stage stage = {}, uint64_t record = 0);

  const LaunchState& launch_;
  WorkerMemory memory_;
  std::span<const Site> sites_;
  Queues& queues_;
  debug::Watcher* watcher_;
  Traversals traces_;
  std::optional<Error> error_;
};

}  // namespace rl::cpu
