#include "vulkan/instance.h"

#include "debug/session.h"
#include "runtime/settings.h"
#include "vulkan/errors.h"

namespace rl::vulkan {
namespace {

Result<std::unique_ptr<Device>> openConfiguredDevice() {
  return openDevice(RL_TRY(settingsFromEnvironment()));
}

}  // namespace

Instance::Instance(uint32_t apiVersion, ExtensionSet extensions, std::unique_ptr<Device> backEnd)
    : apiVersion_(apiVersion), extensions_(std::move(extensions)), device_(*this, std::move(backEnd)) {
  if (debug::Session* session = device_.backEnd->debugging.get())
    session->setListener([this](debug::Severity severity, const std::string& text) {
      messengers_.send(
          severity == debug::Severity::Error ? VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT
                                             : VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT,
          VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, text);
    });
}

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
