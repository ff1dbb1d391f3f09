#pragma once

#include <vector>

#include "device/drawing.h"
#include "vulkan/monitor.h"

namespace rl::vulkan {

// All that queries count.
struct Tally : draw::Counters {
  uint64_t computeInvocations = 0;
};

class QueryPool {
 public:
  QueryPool(Monitor& monitor, const VkQueryPoolCreateInfo& info);

  // A query's values are followed by a word that is 1 if they are available. Until then all are 0.
  size_t wordsPerQuery() const { return std::max<size_t>(counters_.size(), 1) + 1; }

  void write(uint32_t query, uint64_t value);
  // For a query of occlusion or statistics.
  void writeTotal(uint32_t query, std::span<const Tally> parts);
  void reset(uint32_t first, uint32_t count);

  // Fills `words` from that query on, and tells whether all are available. Call it under the monitor's lock.
  bool read(uint32_t first, std::span<uint64_t> words) const;

 private:
  void store(uint32_t query, std::span<const uint64_t> values);

  Monitor& monitor_;
  std::vector<uint64_t Tally::*> counters_;  // null for a stage that no device has
  std::vector<uint64_t> words_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkQueryPool, QueryPool);
