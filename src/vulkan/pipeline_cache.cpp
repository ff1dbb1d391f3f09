// A pipeline cache's data is Vulkan's header, followed by the binaries of shaders.
#include "vulkan/pipeline_cache.h"

#include <cstring>

#include "vulkan/properties.h"

namespace rl::vulkan {
namespace {

using Header = VkPipelineCacheHeaderVersionOne;

Header header() {
  Header header{sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, kVendorId, kDeviceId};
  std::ranges::copy(buildId(), header.pipelineCacheUUID);
  return header;
}

}  // namespace

VkResult vkCreatePipelineCache(VkDevice, const VkPipelineCacheCreateInfo* info, const VkAllocationCallbacks*,
                               VkPipelineCache* cache) {
  auto made = std::make_unique<VkPipelineCache_T>();
  const std::string_view data(static_cast<const char*>(info->pInitialData), info->initialDataSize);
  const Header ours = header();
  if (data.starts_with({reinterpret_cast<const char*>(&ours), sizeof ours}))
    made->restore(data.substr(sizeof ours));
  *cache = made.release();
  return VK_SUCCESS;
}

void vkDestroyPipelineCache(VkDevice, VkPipelineCache cache, const VkAllocationCallbacks*) { delete cache; }

VkResult vkMergePipelineCaches(VkDevice, VkPipelineCache target, uint32_t count,
                               const VkPipelineCache* sources) {
  for (VkPipelineCache source : std::span(sources, count)) target->restore(source->save().bytes);
  return VK_SUCCESS;
}

VkResult vkGetPipelineCacheData(VkDevice, VkPipelineCache cache, size_t* size, void* data) {
  if (data && *size < sizeof(Header)) {
    *size = 0;
    return VK_INCOMPLETE;
  }
  const auto [bytes, isComplete] = cache->save(data ? *size - sizeof(Header) : SIZE_MAX);
  if (data) {
    const Header ours = header();
    std::memcpy(data, &ours, sizeof ours);
    bytes.copy(static_cast<char*>(data) + sizeof ours, bytes.size());
  }
  *size = sizeof(Header) + bytes.size();
  return isComplete ? VK_SUCCESS : VK_INCOMPLETE;
}

}  // namespace rl::vulkan
