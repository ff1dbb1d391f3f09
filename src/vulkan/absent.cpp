// Core entry points of what the device does not offer. Queries find nothing, and creation fails.
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

template <class Handle>
VkResult refuse(const char* what, Handle* handles, uint32_t count = 1) {
  std::fill_n(handles, count, nullptr);
  return report(unsupported(what, " are not supported"), VK_ERROR_FEATURE_NOT_PRESENT);
}

}  // namespace

// Drawing

VkResult vkCreateGraphicsPipelines(VkDevice, VkPipelineCache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo*, const VkAllocationCallbacks*,
                                   VkPipeline* pipelines) {
  return refuse("graphics pipelines", pipelines, count);
}

VkResult vkCreateRenderPass(VkDevice, const VkRenderPassCreateInfo*, const VkAllocationCallbacks*,
                            VkRenderPass* pass) {
  return refuse("render passes", pass);
}

VkResult vkCreateRenderPass2(VkDevice, const VkRenderPassCreateInfo2*, const VkAllocationCallbacks*,
                             VkRenderPass* pass) {
  return refuse("render passes", pass);
}

VkResult vkCreateFramebuffer(VkDevice, const VkFramebufferCreateInfo*, const VkAllocationCallbacks*,
                             VkFramebuffer* framebuffer) {
  return refuse("framebuffers", framebuffer);
}

void vkDestroyRenderPass(VkDevice, VkRenderPass, const VkAllocationCallbacks*) {}
void vkDestroyFramebuffer(VkDevice, VkFramebuffer, const VkAllocationCallbacks*) {}
void vkGetRenderAreaGranularity(VkDevice, VkRenderPass, VkExtent2D* granularity) { *granularity = {1, 1}; }

// Y'CbCr

VkResult vkCreateSamplerYcbcrConversion(VkDevice, const VkSamplerYcbcrConversionCreateInfo*,
                                        const VkAllocationCallbacks*, VkSamplerYcbcrConversion* conversion) {
  return refuse("Y'CbCr conversions", conversion);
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
