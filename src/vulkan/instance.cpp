#include "vulkan/instance.h"

#include "runtime/settings.h"
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

Result<std::unique_ptr<Device>> openConfiguredDevice() {
  return openDevice(RL_TRY(settingsFromEnvironment()));
}

}  // namespace

VkResult vkEnumerateInstanceVersion(uint32_t* version) {
  *version = kApiVersion;
  return VK_SUCCESS;
}

VkResult vkEnumerateInstanceLayerProperties(uint32_t* count, VkLayerProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

VkResult vkEnumerateInstanceExtensionProperties(const char* layer, uint32_t* count,
                                                VkExtensionProperties* extensions) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : enumerate(kInstanceExtensions, count, extensions);
}

VkResult vkCreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks*,
                          VkInstance* instance) {
  auto extensions = enableExtensions(*info, kInstanceExtensions);
  if (!extensions) return report(extensions.error(), VK_ERROR_EXTENSION_NOT_PRESENT);
  auto backEnd = openConfiguredDevice();
  if (!backEnd) return report(backEnd.error(), VK_ERROR_INITIALIZATION_FAILED);
  const uint32_t version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
  return create(instance, std::max(version, VK_API_VERSION_1_0), std::move(*extensions), std::move(*backEnd));
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks*) { delete instance; }

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  return enumerate(instance->physicalDevices(), count, devices);
}

VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t* count,
                                         VkPhysicalDeviceGroupProperties* groups) {
  return enumerate(instance->physicalDevices(), count, groups, [](auto& group, VkPhysicalDevice device) {
    group = {group.sType, group.pNext, 1, {device}, VK_FALSE};
  });
}

}  // namespace rl::vulkan
