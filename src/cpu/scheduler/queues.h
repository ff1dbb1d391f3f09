// Sorts the invocations that can run by the code that they wait for.
#pragma once

#include <cstring>

#include "cpu/scheduler/fixed_list.h"
#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

class Queues {
 public:
  Queues(const LaunchState& launch, WorkerMemory memory)
      : sites_(launch.program.sites()),
        queues_(launch.plan.queues),
        waiting_(std::min(launch.plan.queues, launch.plan.invocations)),
        visited_(std::min(launch.plan.queues, launch.plan.invocations)),
        taken_(std::make_unique_for_overwrite<uint32_t[]>(launch.plan.invocations + abi::kMaxLanes)) {
    std::byte* next = memory.base + launch.plan.queueStart();
    for (Queue& queue : queues_)
      queue.items = reinterpret_cast<uint32_t*>(std::exchange(next, next + launch.plan.queueStride));
  }

  // `variant` is a TraversalResult after a query's traversal.
  void push(Task task, uint32_t variant = 0) {
    Queue& queue = queues_[sites_[task.site].queue + variant];
    size_t count = queue.count;
    queue.count = count + 1;
    queue.site = task.site;
    queue.items[count] = task.invocation;
    waiting_.add(&queue, count == 0);
  }

  // Calls `run(site, invocations)` for the full batches of each queue, oldest first; false if there were
  // none.
  template <class Run>
  bool runFull(Run run) {
    return runSome([&](const Queue& queue) { return queue.count & -size_t(sites_[queue.site].lanes); }, run);
  }

  // The same for all that waits in the longest queues.
  template <class Run>
  bool runLongest(Run run) {
    size_t most = 0;
    for (const Queue* queue : std::span(waiting_.data(), waiting_.size()))
      most = std::max(most, queue->count);
    return runSome([&](const Queue& queue) { return queue.count >= most ? queue.count : 0; }, run);
  }

 private:
  struct Queue {
    uint32_t* items;
    size_t count;
    size_t site;  // any of those that share the queue
  };

  // `run` may push, also to the queue that it was given.
  template <class Choose, class Run>
  bool runSome(Choose choose, Run run) {
    bool hasRun = false;
    std::swap(waiting_, visited_);
    for (Queue* queue : visited_.takeAll()) {
      size_t count = choose(*queue);
      queue->count -= count;
      waiting_.add(queue, queue->count != 0);
      if (count == 0) continue;
      std::memcpy(taken_.get(), queue->items, count * sizeof(uint32_t));
      std::memmove(queue->items, queue->items + count, queue->count * sizeof(uint32_t));
      run(queue->site, std::span<const uint32_t>(taken_.get(), count));
      hasRun = true;
    }
    return hasRun;
  }

  std::span<const Site> sites_;
  std::vector<Queue> queues_;
  FixedList<Queue*> waiting_, visited_;  // those that are not empty
  std::unique_ptr<uint32_t[]> taken_;
};

}  // namespace rl::cpu
