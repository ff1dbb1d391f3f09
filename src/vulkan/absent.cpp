// Core entry points of what the device does not offer. Queries find nothing, and creation fails.
#include "vulkan/errors.h"

namespace rl::vulkan {

// Y'CbCr

VkResult vkCreateSamplerYcbcrConversion(VkDevice, const VkSamplerYcbcrConversionCreateInfo*,
                                        const VkAllocationCallbacks*, VkSamplerYcbcrConversion* conversion) {
  *conversion = VK_NULL_HANDLE;
  return report(unsupported("Y'CbCr conversions are not supported"), VK_ERROR_FEATURE_NOT_PRESENT);
}

void vkDestroySamplerYcbcrConversion(VkDevice, VkSamplerYcbcrConversion, const VkAllocationCallbacks*) {}

// Sparse residency

void vkGetImageSparseMemoryRequirements(VkDevice, VkImage, uint32_t* count,
                                        VkSparseImageMemoryRequirements*) {
  *count = 0;
}

void vkGetImageSparseMemoryRequirements2(VkDevice, const VkImageSparseMemoryRequirementsInfo2*,
                                         uint32_t* count, VkSparseImageMemoryRequirements2*) {
  *count = 0;
}

void vkGetDeviceImageSparseMemoryRequirements(VkDevice, const VkDeviceImageMemoryRequirements*,
                                              uint32_t* count, VkSparseImageMemoryRequirements2*) {
  *count = 0;
}

void vkGetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice, VkFormat, VkImageType,
                                                    VkSampleCountFlagBits, VkImageUsageFlags, VkImageTiling,
                                                    uint32_t* count, VkSparseImageFormatProperties*) {
  *count = 0;
}

void vkGetPhysicalDeviceSparseImageFormatProperties2(VkPhysicalDevice,
                                                     const VkPhysicalDeviceSparseImageFormatInfo2*,
                                                     uint32_t* count, VkSparseImageFormatProperties2*) {
  *count = 0;
}

// Sharing with other devices and processes

void vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice,
                                                 const VkPhysicalDeviceExternalBufferInfo* info,
                                                 VkExternalBufferProperties* properties) {
  properties->externalMemoryProperties = {.compatibleHandleTypes = info->handleType};
}

void vkGetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice, const VkPhysicalDeviceExternalFenceInfo*,
                                                VkExternalFenceProperties* properties) {
  *properties = {properties->sType, properties->pNext};
}

void vkGetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice,
                                                    const VkPhysicalDeviceExternalSemaphoreInfo*,
                                                    VkExternalSemaphoreProperties* properties) {
  *properties = {properties->sType, properties->pNext};
}

void vkGetDeviceGroupPeerMemoryFeatures(VkDevice, uint32_t, uint32_t, uint32_t,
                                        VkPeerMemoryFeatureFlags* features) {
  *features = 0;
}

void vkCmdSetDeviceMask(VkCommandBuffer, uint32_t) {}

}  // namespace rl::vulkan
