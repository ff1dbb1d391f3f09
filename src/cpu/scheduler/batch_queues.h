// Sorts waiting invocations into batches that run the same code.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "cpu/scheduler/program.h"

namespace rl::cpu {

struct WaitingBatch : abi::Batch {
  uint32_t count;
  uint32_t site;
  uint32_t queue;
};

// A queue holds one open batch. Once that is full it is ready, and ready batches leave in order.
class BatchQueues {
 public:
  BatchQueues(uint32_t queues, uint32_t invocations)
      : open_(queues),
        ready_(std::bit_ceil(invocations + 1)),
        batches_(std::make_unique_for_overwrite<WaitingBatch[]>(invocations + 1)) {}

  void push(uint32_t queue, uint32_t site, uint32_t lanes, uint32_t invocation, uint32_t frame) {
    WaitingBatch* batch = open_[queue];
    if (!batch) [[unlikely]]
      batch = open(queue, site);
    uint32_t lane = batch->count++;
    batch->invocations[lane] = invocation;
    batch->frames[lane] = frame;
    if (lane + 1 == lanes) close(queue);
  }

  // Makes the queue's open batch ready, however few it holds.
  void close(uint32_t queue) {
    if (open_[queue]) ready_[tail_++ & (ready_.size() - 1)] = std::exchange(open_[queue], nullptr);
  }

  // Closes the fullest open batches; false if there is none.
  bool closeFullest() {
    uint32_t most = 0;
    for (uint32_t i = 0; i < used_; ++i) most = std::max(most, batches_[i].count);
    for (uint32_t i = 0; i < used_ && most; ++i)
      if (batches_[i].count == most) close(batches_[i].queue);
    return most;
  }

  // Null if none is ready. The caller releases it.
  WaitingBatch* takeReady() { return head_ == tail_ ? nullptr : ready_[head_++ & (ready_.size() - 1)]; }

  void release(WaitingBatch* batch) {
    batch->count = 0;
    spare_.push_back(batch);
  }

 private:
  WaitingBatch* open(uint32_t queue, uint32_t site) {
    if (spare_.empty()) release(&batches_[used_++]);
    WaitingBatch* batch = open_[queue] = spare_.back();
    spare_.pop_back();
    batch->site = site;
    batch->queue = queue;
    return batch;
  }

  std::vector<WaitingBatch*> open_;
  std::vector<WaitingBatch*> ready_;  // a ring
  size_t head_ = 0, tail_ = 0;
  std::unique_ptr<WaitingBatch[]> batches_;
  uint32_t used_ = 0;
  std::vector<WaitingBatch*> spare_;
};

}  // namespace rl::cpu
