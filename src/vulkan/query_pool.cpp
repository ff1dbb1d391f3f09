#include "vulkan/query_pool.h"

#include <chrono>
#include <cstring>

#include "vulkan/command_buffer.h"
#include "vulkan/device.h"
#include "vulkan/memory.h"

namespace rl::vulkan {
namespace {

void recordTimestamp(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  commands->record([=] {
    pool->write(query, std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  });
}

}  // namespace

void QueryPool::write(uint32_t query, uint64_t value) {
  monitor_.change([&] { values_[query] = value; });
}

void QueryPool::reset(uint32_t first, uint32_t count) {
  monitor_.change([&] { std::fill_n(values_.begin() + first, count, std::nullopt); });
}

bool QueryPool::read(uint32_t first, uint32_t count, std::byte* out, VkDeviceSize stride,
                     VkQueryResultFlags flags) const {
  const size_t width = flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
  auto store = [&](std::byte* to, uint64_t value) { std::memcpy(to, &value, width); };  // little-endian
  bool hasAll = true;
  for (const std::optional<uint64_t>& value : std::span(values_).subspan(first, count)) {
    if (value || flags & VK_QUERY_RESULT_PARTIAL_BIT) store(out, value.value_or(0));
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) store(out + width, value.has_value());
    hasAll &= value.has_value();
    out += stride;
  }
  return hasAll;
}

VkResult vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo* info, const VkAllocationCallbacks*,
                           VkQueryPool* pool) {
  return create(pool, device->monitor(), info->queryCount);
}

void vkDestroyQueryPool(VkDevice, VkQueryPool pool, const VkAllocationCallbacks*) { delete pool; }

void vkResetQueryPool(VkDevice, VkQueryPool pool, uint32_t first, uint32_t count) {
  pool->reset(first, count);
}

VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t,
                               void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  const VkResult result = device->monitor().waitOnHost(
      [&] { return pool->read(first, count, static_cast<std::byte*>(data), stride, flags); },
      flags & VK_QUERY_RESULT_WAIT_BIT ? UINT64_MAX : 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

void vkCmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
  commands->record([=] { pool->reset(first, count); });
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
  commands->record([=] {
    return commands->device().monitor().waitOnQueue([&] {
      return pool->read(first, count, buffer->data + offset, stride, flags) ||
             !(flags & VK_QUERY_RESULT_WAIT_BIT);
    });
  });
}

}  // namespace rl::vulkan
