#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "vulkan/monitor.h"

namespace rl::vulkan {

// Every supported kind of query has one value. Statistics of drawing are zeros before it.
class QueryPool {
 public:
  QueryPool(Monitor& monitor, uint32_t count, VkQueryPipelineStatisticFlags statistics)
      : monitor_(monitor), values_(count), counters_(statistics ? count : 0), statistics_(statistics) {}

  uint32_t leadingZeros() const { return statistics_ ? std::popcount(statistics_) - 1 : 0; }

  // Only the queue that runs the query calls these.
  void begin(uint32_t query) { counters_.at(query) = 0; }
  void countInvocations(uint32_t query, uint64_t count);
  void end(uint32_t query) { write(query, counters_.at(query)); }

  void write(uint32_t query, uint64_t value);
  void reset(uint32_t first, uint32_t count);

  // Call it under the monitor's lock.
  std::span<const std::optional<uint64_t>> values(uint32_t first, uint32_t count) const {
    return std::span(values_).subspan(first, count);
  }

 private:
  Monitor& monitor_;
  std::vector<std::optional<uint64_t>> values_;
  std::vector<uint64_t> counters_;
  VkQueryPipelineStatisticFlags statistics_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkQueryPool, QueryPool);
