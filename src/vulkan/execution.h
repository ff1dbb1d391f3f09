#pragma once

#include <deque>
#include <vector>

#include "device/device.h"
#include "device/drawing.h"
#include "vulkan/query_pool.h"

namespace rl::vulkan {

// What lasts from one command to the next while a command buffer and its secondary ones run.
class Execution {
 public:
  explicit Execution(Device& device) : device_(device) {}

  Status beginPass(const draw::Targets& targets);
  Status endPass();
  Result<draw::Pass*> pass();
  // A query inside a pass takes one place in its pool for each view.
  uint32_t viewCount() const { return viewCount_; }

  // Carries out the draws so far, and publishes the queries that waited for them.
  Status flushDraws();
  // Waits for all earlier commands.
  Status finish();

  void beginQuery(VkQueryPool pool, uint32_t index);
  // Inside a pass, the result waits for the next flush, so that a query for each object costs little.
  Status endQuery(VkQueryPool pool, uint32_t index);
  // Where work is counted now; null if no query is open.
  Tally* tally() { return open_.empty() ? nullptr : &tallies_.back(); }

 private:
  // Queries may overlap, so each is the sum of a range of tallies.
  struct Query {
    VkQueryPool pool;
    uint32_t index;
    size_t firstTally, endTally = 0;
    uint32_t viewCount = 1;
  };

  void publish(const Query& query);

  Device& device_;
  std::deque<Tally> tallies_;  // the pass points into them
  std::vector<Query> open_, ended_;
  std::unique_ptr<draw::Pass> pass_;
  uint32_t viewCount_ = 1;
};

// Fails for a device that cannot draw.
Result<Drawing*> drawingOf(Device& device);

}  // namespace rl::vulkan
