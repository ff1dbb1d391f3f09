#include "vulkan/query_pool.h"

#include <chrono>

#include "device/host_transfers.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

using Values = std::vector<QueryValues>;

// In the order of Vulkan's bits.
constexpr uint64_t Tally::* kStatistics[] = {
    &Tally::inputVertices,       &Tally::inputPrimitives,    &Tally::vertexInvocations,   nullptr, nullptr,
    &Tally::clippingInvocations, &Tally::clippingPrimitives, &Tally::fragmentInvocations, nullptr, nullptr,
    &Tally::computeInvocations};

void recordTimestamp(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  commands->record([=](Execution& execution) -> Status {
    RL_TRY(execution.finish());
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    for (uint32_t view = 0; view < execution.viewCount(); ++view) pool->write(query + view, now.count());
    return {};
  });
}

// Runs under the monitor's lock. Gives whether all the queries were available.
bool take(Values& values, std::span<const QueryValues> current) {
  values.assign(current.begin(), current.end());
  return std::ranges::none_of(values, &QueryValues::empty);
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
  const uint32_t count = pool.valuesPerQuery();
  for (uint64_t first = 0; const QueryValues& query : values) {
    const bool isAvailable = !query.empty();
    if (isAvailable || flags & VK_QUERY_RESULT_PARTIAL_BIT)
      for (uint32_t i = 0; i < count; ++i) RL_TRY(store(first + i * width, isAvailable ? query[i] : 0));
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) RL_TRY(store(first + count * width, isAvailable));
    first += stride;
  }
  return {};
}

}  // namespace

QueryPool::QueryPool(Monitor& monitor, const VkQueryPoolCreateInfo& info)
    : monitor_(monitor), values_(info.queryCount) {
  if (info.queryType == VK_QUERY_TYPE_OCCLUSION) counters_ = {&Tally::passedSamples};
  if (info.queryType != VK_QUERY_TYPE_PIPELINE_STATISTICS) return;
  for (size_t bit = 0; bit < std::size(kStatistics); ++bit)
    if (info.pipelineStatistics >> bit & 1) counters_.push_back(kStatistics[bit]);
}

void QueryPool::write(uint32_t query, uint64_t value) {
  monitor_.change([&] { values_.at(query).assign(valuesPerQuery(), value); });
}

void QueryPool::writeTotal(uint32_t query, std::span<const Tally> parts) {
  QueryValues totals(valuesPerQuery());
  for (const Tally& part : parts)
    for (size_t i = 0; i < counters_.size(); ++i) totals[i] += counters_[i] ? part.*counters_[i] : 0;
  monitor_.change([&] { values_.at(query) = std::move(totals); });
}

void QueryPool::reset(uint32_t first, uint32_t count) {
  monitor_.change([&] { std::fill_n(values_.begin() + first, count, QueryValues()); });
}

VkResult vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo* info, const VkAllocationCallbacks*,
                           VkQueryPool* pool) {
  return create(pool, device->monitor(), *info);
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

// Occlusion queries are always precise.
void vkCmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags) {
  commands->record([=](Execution& execution) { execution.beginQuery(pool, query); });
}

void vkCmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  commands->record([=](Execution& execution) { return execution.endQuery(pool, query); });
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
