#pragma once

#include <optional>
#include <vector>

#include "vulkan/monitor.h"

namespace rl::vulkan {

// Every supported kind of query has one value.
class QueryPool {
 public:
  QueryPool(Monitor& monitor, uint32_t count) : monitor_(monitor), values_(count) {}

  void write(uint32_t query, uint64_t value);
  void reset(uint32_t first, uint32_t count);

  // Call it under the monitor's lock.
  std::span<const std::optional<uint64_t>> values(uint32_t first, uint32_t count) const {
    return std::span(values_).subspan(first, count);
  }

 private:
  Monitor& monitor_;
  std::vector<std::optional<uint64_t>> values_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkQueryPool, QueryPool);
