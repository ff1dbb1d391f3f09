// Hands the invocations of a launch to the workers.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "support/align.h"

namespace rl::cpu {

using Extent = std::array<uint32_t, 3>;

inline uint64_t volumeOf(Extent extent) { return uint64_t(extent[0]) * extent[1] * extent[2]; }

// A launch is a grid of groups: workgroups, or tiles of neighbouring rays.
class Supply {
 public:
  Supply(Extent groups, Extent groupSize, Extent firstGroup, unsigned threads)
      : groups_(groups), groupSize_(groupSize), firstGroup_(firstGroup), total_(volumeOf(groups)) {
    // Long enough that workers seldom touch the counter, and short enough that they end together.
    constexpr uint64_t kMostInvocations = 1024, kClaimsPerThread = 16;
    claimSize_ = std::clamp<uint64_t>(total_ / (threads * kClaimsPerThread), 1,
                                      divideUp(kMostInvocations, volumeOf(groupSize)));
  }

  uint64_t claims() const { return divideUp(total_, claimSize_); }
  Extent groupSize() const { return groupSize_; }
  // Hands out the groups again, with another size. Only while nobody works.
  void restart(Extent groupSize) {
    groupSize_ = groupSize;
    next_ = 0;
  }
  void cancel() { next_ = total_; }
  bool isEmpty() const { return next_ >= total_; }

  // No claim is granted after this time. Set it only while nobody works.
  using Clock = std::chrono::steady_clock;
  void closeAt(std::optional<Clock::time_point> time) { closingTime_ = time; }

  // One worker's share.
  class Claim {
   public:
    explicit Claim(Supply& supply) : supply_(supply) {}

    // False once nothing is left.
    bool nextGroup(Extent& id) {
      if (next_ >= end_) {
        if (supply_.closingTime_ && Clock::now() > *supply_.closingTime_) return false;
        next_ = supply_.next_.fetch_add(supply_.claimSize_, std::memory_order_relaxed);
        end_ = std::min(next_ + supply_.claimSize_, supply_.total_);
        if (next_ >= end_) return false;
        leftInRow_ = 0;
      }
      if (leftInRow_ == 0) findRow();
      id = {id_[0]++, id_[1], id_[2]};
      --leftInRow_;
      ++next_;
      return true;
    }

   private:
    // Once for each row, as dividing costs more than a small group does.
    void findRow() {
      uint64_t rest = next_;
      for (size_t axis = 0; axis < id_.size(); rest /= supply_.groups_[axis++])
        id_[axis] = supply_.firstGroup_[axis] + rest % supply_.groups_[axis];
      leftInRow_ = supply_.groups_[0] - (id_[0] - supply_.firstGroup_[0]);
    }

    Supply& supply_;
    uint64_t next_ = 0, end_ = 0;
    Extent id_{};  // of the group `next_`
    uint32_t leftInRow_ = 0;
  };

 private:
  Extent groups_, groupSize_, firstGroup_;
  uint64_t total_, claimSize_;
  std::optional<Clock::time_point> closingTime_;
  alignas(64) std::atomic<uint64_t> next_ = 0;
};

}  // namespace rl::cpu
