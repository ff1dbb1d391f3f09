// Sorts the invocations that can run by the code that they wait for.
#pragma once

#include <cstring>

#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

// One queue for each site.
class Queues {
 public:
  Queues(const LaunchState& launch, WorkerMemory memory)
      : sites_(launch.program.sites()),
        start_(reinterpret_cast<uint32_t*>(memory.base + launch.plan.queueStart())),
        stride_(launch.plan.queueStride / sizeof(uint32_t)),
        ends_(sites_.size()),
        isUsed_(std::make_unique<bool[]>(sites_.size())),
        taken_(std::make_unique_for_overwrite<uint32_t[]>(launch.plan.invocations + abi::kMaxLanes)) {
    for (size_t site = 0; site < sites_.size(); ++site) ends_[site] = startOf(site);
  }

  // Holds in registers what a loop of pushes needs.
  class Pusher {
   public:
    explicit Pusher(Queues& queues) : ends_(queues.ends_.data()), isUsed_(queues.isUsed_.get()) {}

    void operator()(Task task) const {
      *ends_[task.site]++ = task.invocation;
      isUsed_[task.site] = true;
    }

   private:
    uint32_t** ends_;
    bool* isUsed_;
  };

  void push(Task task) { Pusher (*this)(task); }

  // Pushes `taskOf(item)` for each. Quickest if neighbours mostly go to one site.
  void pushRuns(std::span<const uint32_t> items, const auto& taskOf) {
    uint32_t site = 0, *end = ends_[site];
    for (uint32_t item : items) {
      Task task = taskOf(item);
      if (task.site != site) [[unlikely]] {
        ends_[site] = end;
        end = ends_[site = task.site];
        isUsed_[site] = true;
      }
      *end++ = task.invocation;
    }
    ends_[site] = end;
  }

  void push(std::span<const uint32_t> invocations, uint32_t site) {
    ends_[site] = std::ranges::copy(invocations, ends_[site]).out;
    isUsed_[site] = true;
  }

  // Calls `run(site, invocations)` for the full batches of each queue, oldest first; false if there were
  // none. It may push, also to the queue that it was given.
  template <class Run>
  bool runFull(Run run) {
    bool hasRun = false;
    forEachUsed([&](size_t site) { hasRun |= take(site, countOf(site) & -size_t(sites_[site].lanes), run); });
    return hasRun;
  }

  // The same for all that waits in the longest queues.
  template <class Run>
  bool runLongest(Run run) {
    size_t most = 0;
    forEachUsed([&](size_t site) { most = std::max(most, countOf(site)); });
    forEachUsed([&](size_t site) { take(site, countOf(site) >= most ? countOf(site) : 0, run); });
    return most;
  }

 private:
  uint32_t* startOf(size_t site) const { return start_ + site * stride_; }
  size_t countOf(size_t site) const { return ends_[site] - startOf(site); }

  template <class Visit>
  void forEachUsed(Visit visit) {
    const bool* end = isUsed_.get() + sites_.size();
    for (auto* next = isUsed_.get(); (next = static_cast<bool*>(std::memchr(next, true, end - next))); ++next)
      visit(next - isUsed_.get());
  }

  template <class Run>
  bool take(size_t site, size_t count, Run run) {
    if (count == 0) return false;
    uint32_t* start = startOf(site);
    std::copy_n(start, count, taken_.get());
    ends_[site] = std::copy(start + count, ends_[site], start);
    isUsed_[site] = ends_[site] != start;
    run(site, std::span<const uint32_t>(taken_.get(), count));
    return true;
  }

  std::span<const Site> sites_;
  uint32_t* start_;
  size_t stride_;
  std::vector<uint32_t*> ends_;
  std::unique_ptr<bool[]> isUsed_;  // quick to search, even among thousands of sites
  std::unique_ptr<uint32_t[]> taken_;
};

}  // namespace rl::cpu
