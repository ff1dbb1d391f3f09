// A pipeline cache holds its header and nothing else.
#include <cstring>

#include "vulkan/properties.h"

struct VkPipelineCache_T {};

namespace rl::vulkan {

VkResult vkCreatePipelineCache(VkDevice, const VkPipelineCacheCreateInfo*, const VkAllocationCallbacks*,
                               VkPipelineCache* cache) {
  return create(cache);
}

void vkDestroyPipelineCache(VkDevice, VkPipelineCache cache, const VkAllocationCallbacks*) { delete cache; }

VkResult vkMergePipelineCaches(VkDevice, VkPipelineCache, uint32_t, const VkPipelineCache*) {
  return VK_SUCCESS;
}

VkResult vkGetPipelineCacheData(VkDevice, VkPipelineCache, size_t* size, void* data) {
  VkPipelineCacheHeaderVersionOne header{sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, kVendorId,
                                         kDeviceId};
  std::ranges::copy(buildId(), header.pipelineCacheUUID);
  if (data && *size < sizeof header) {
    *size = 0;
    return VK_INCOMPLETE;
  }
  if (data) std::memcpy(data, &header, sizeof header);
  *size = sizeof header;
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
