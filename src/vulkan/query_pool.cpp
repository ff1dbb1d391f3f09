#include "vulkan/query_pool.h"

#include <chrono>

#include "device/host_transfers.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

using Values = std::vector<std::optional<uint64_t>>;

void recordTimestamp(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  commands->record([=]() -> Status {
    RL_TRY(commands->backEnd().finish());
    pool->write(query, std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
    return {};
  });
}

// Runs under the monitor's lock. Gives whether all the queries were available.
bool take(Values& values, std::span<const std::optional<uint64_t>> current) {
  values.assign(current.begin(), current.end());
  return std::ranges::all_of(values, [](std::optional<uint64_t> value) { return value.has_value(); });
}

Status writeResults(Transfers& transfers, const QueryPool& pool, const Values& values, MemoryRange to,
                    VkDeviceSize stride, VkQueryResultFlags flags) {
  const size_t width = flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
  auto store = [&](uint64_t offset, uint64_t value) -> Status {
    if (offset > to.size || to.size - offset < width)
      return invalidInput("a copy of query results leaves its buffer");
    return transfers.upload(to.address + offset,
                            std::as_bytes(std::span(&value, 1)).first(width));  // little-endian
  };
  for (uint64_t first = 0; const std::optional<uint64_t>& value : values) {
    const uint64_t last = first + pool.leadingZeros() * width;
    if (value || flags & VK_QUERY_RESULT_PARTIAL_BIT)
      for (uint64_t at = first; at <= last; at += width)
        RL_TRY(store(at, at == last ? value.value_or(0) : 0));
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) RL_TRY(store(last + width, value.has_value()));
    first += stride;
  }
  return {};
}

}  // namespace

void QueryPool::countInvocations(uint32_t query, uint64_t count) {
  if (statistics_ & VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT) counters_[query] += count;
}

void QueryPool::write(uint32_t query, uint64_t value) {
  monitor_.change([&] { values_[query] = value; });
}

void QueryPool::reset(uint32_t first, uint32_t count) {
  monitor_.change([&] { std::fill_n(values_.begin() + first, count, std::nullopt); });
}

VkResult vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo* info, const VkAllocationCallbacks*,
                           VkQueryPool* pool) {
  const bool isStatistics = info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS;
  return create(pool, device->monitor(), info->queryCount, isStatistics ? info->pipelineStatistics : 0);
}

void vkDestroyQueryPool(VkDevice, VkQueryPool pool, const VkAllocationCallbacks*) { delete pool; }

void vkResetQueryPool(VkDevice, VkQueryPool pool, uint32_t first, uint32_t count) {
  pool->reset(first, count);
}

VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                               void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  Values values;
  const VkResult result =
      device->monitor().waitOnHost([&] { return take(values, pool->values(first, count)); },
                                   flags & VK_QUERY_RESULT_WAIT_BIT ? UINT64_MAX : 0);
  HostTransfers transfers;
  if (Status status = writeResults(transfers, *pool, values, {hostAddress(data), size}, stride, flags);
      !status)
    return report(status);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

void vkCmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
  commands->record([=] { pool->reset(first, count); });
}

// Without drawing, only a query of statistics has a beginning and an end.
void vkCmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags) {
  commands->state().statistics = {pool, query};
  commands->record([=] { pool->begin(query); });
}

void vkCmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  commands->state().statistics = {};
  commands->record([=]() -> Status {
    RL_TRY(commands->backEnd().finish());
    pool->end(query);
    return {};
  });
}

void vkCmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits, VkQueryPool pool,
                         uint32_t query) {
  recordTimestamp(commands, pool, query);
}

void vkCmdWriteTimestamp2(VkCommandBuffer commands, VkPipelineStageFlags2, VkQueryPool pool, uint32_t query) {
  recordTimestamp(commands, pool, query);
}

void vkCmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                               VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                               VkQueryResultFlags flags) {
  commands->record([=]() -> Status {
    Values values;
    RL_TRY(commands->device().monitor().waitOnQueue(
        [&] { return take(values, pool->values(first, count)) || !(flags & VK_QUERY_RESULT_WAIT_BIT); }));
    return writeResults(commands->transfers(), *pool, values, buffer->range(offset), stride, flags);
  });
}

}  // namespace rl::vulkan
