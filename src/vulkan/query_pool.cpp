#include "vulkan/query_pool.h"

#include <chrono>

#include "device/host_transfers.h"
#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/errors.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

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

std::vector<uint64_t Tally::*> countersOf(const VkQueryPoolCreateInfo& info) {
  if (info.queryType == VK_QUERY_TYPE_OCCLUSION) return {&Tally::passedSamples};
  if (info.queryType != VK_QUERY_TYPE_PIPELINE_STATISTICS) return {};
  std::vector<uint64_t Tally::*> counters;
  for (size_t bit = 0; bit < std::size(kStatistics); ++bit)
    if (info.pipelineStatistics >> bit & 1) counters.push_back(kStatistics[bit]);
  return counters;
}

Status writeResults(Transfers& transfers, const QueryPool& pool, std::span<const uint64_t> words,
                    MemoryRange to, VkDeviceSize stride, VkQueryResultFlags flags) {
  const size_t width = flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
  auto store = [&](uint64_t offset, uint64_t value) -> Status {
    if (offset > to.size || to.size - offset < width)
      return invalidInput("a copy of query results leaves its buffer");
    return transfers.upload(to.address + offset,
                            std::as_bytes(std::span(&value, 1)).first(width));  // little-endian
  };
  const size_t count = pool.wordsPerQuery() - 1;
  for (uint64_t first = 0; !words.empty(); first += stride, words = words.subspan(count + 1)) {
    const bool isAvailable = words[count];
    if (isAvailable || flags & VK_QUERY_RESULT_PARTIAL_BIT)
      for (size_t i = 0; i < count; ++i) RL_TRY(store(first + i * width, words[i]));
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) RL_TRY(store(first + count * width, isAvailable));
  }
  return {};
}

}  // namespace

QueryPool::QueryPool(Monitor& monitor, const VkQueryPoolCreateInfo& info)
    : monitor_(monitor), counters_(countersOf(info)), words_(info.queryCount * wordsPerQuery()) {}

void QueryPool::store(uint32_t query, std::span<const uint64_t> values) {
  uint64_t* words = &words_.at(query * wordsPerQuery());
  monitor_.change([&] {
    std::ranges::copy(values, words);
    words[wordsPerQuery() - 1] = 1;
  });
}

void QueryPool::write(uint32_t query, uint64_t value) { store(query, {&value, 1}); }

void QueryPool::writeTotal(uint32_t query, std::span<const Tally> parts) {
  std::vector<uint64_t> totals(counters_.size());
  for (const Tally& part : parts)
    for (size_t i = 0; i < counters_.size(); ++i) totals[i] += counters_[i] ? part.*counters_[i] : 0;
  store(query, totals);
}

void QueryPool::reset(uint32_t first, uint32_t count) {
  monitor_.change([&] { std::fill_n(words_.begin() + first * wordsPerQuery(), count * wordsPerQuery(), 0); });
}

bool QueryPool::read(uint32_t first, std::span<uint64_t> words) const {
  const size_t step = wordsPerQuery();
  std::copy_n(words_.begin() + first * step, words.size(), words.begin());
  for (size_t last = step - 1; last < words.size(); last += step)
    if (!words[last]) return false;
  return true;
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
  std::vector<uint64_t> words(count * pool->wordsPerQuery());
  const VkResult result = device->monitor().waitOnHost([&] { return pool->read(first, words); },
                                                       flags & VK_QUERY_RESULT_WAIT_BIT ? UINT64_MAX : 0);
  HostTransfers transfers;
  if (Status status = writeResults(transfers, *pool, words, {hostAddress(data), size}, stride, flags);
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
    std::vector<uint64_t> words(count * pool->wordsPerQuery());
    RL_TRY(commands->device().monitor().waitOnQueue(
        [&] { return pool->read(first, words) || !(flags & VK_QUERY_RESULT_WAIT_BIT); }));
    return writeResults(commands->transfers(), *pool, words, buffer->range(offset), stride, flags);
  });
  commands->guardLast(buffer->lifetime.watch(), Role::Target);
}

}  // namespace rl::vulkan
