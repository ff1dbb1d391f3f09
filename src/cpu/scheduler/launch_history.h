// Guesses from a pipeline's earlier launches whether the next will be over before other threads could help.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace rl::cpu {

// About what it costs to wake other threads and to wait for them.
constexpr std::chrono::microseconds kBrief{20};

// Thread-safe. Launches that overlap may lose an update, which costs only time.
class LaunchHistory {
 public:
  using Duration = std::chrono::nanoseconds;

  bool expectsBrief(uint64_t groups) const { return groups <= briefGroups_.load(kRelaxed); }

  // Takes the time for which one thread worked on a guess, and the sum of the threads' times after that.
  void note(uint64_t groups, Duration alone, Duration shared) {
    if (alone + shared >= kBrief) {
      briefGroups_.store(0, kRelaxed);
      if (alone >= kBrief) probation_.store(alone / kBrief, kRelaxed);
    } else if (uint64_t left = probation_.load(kRelaxed)) {
      probation_.store(left - 1, kRelaxed);
    } else if (!expectsBrief(groups)) {
      briefGroups_.store(groups, kRelaxed);
    }
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;

  std::atomic<uint64_t> briefGroups_ = 0;
  // Work that a thread has begun cannot be shared. So after a wrong guess, the next waits until needless
  // wakings have cost as much as it did.
  std::atomic<uint64_t> probation_ = 0;
};

}  // namespace rl::cpu
