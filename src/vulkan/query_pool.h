#pragma once

#include <vector>

#include "device/drawing.h"
#include "vulkan/monitor.h"

namespace rl::vulkan {

// All that queries count.
struct Tally : draw::Counters {
  uint64_t computeInvocations = 0;
};

// Empty until the query is available.
using QueryValues = std::vector<uint64_t>;

class QueryPool {
 public:
  QueryPool(Monitor& monitor, const VkQueryPoolCreateInfo& info);

  uint32_t valuesPerQuery() const { return std::max<uint32_t>(counters_.size(), 1); }

  void write(uint32_t query, uint64_t value);
  // For a query of occlusion or statistics.
  void writeTotal(uint32_t query, std::span<const Tally> parts);
  void reset(uint32_t first, uint32_t count);

  // Call it under the monitor's lock.
  std::span<const QueryValues> values(uint32_t first, uint32_t count) const {
    return std::span(values_).subspan(first, count);
  }

 private:
  Monitor& monitor_;
  std::vector<QueryValues> values_;
  std::vector<uint64_t Tally::*> counters_;  // null for a stage that no device has
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkQueryPool, QueryPool);
