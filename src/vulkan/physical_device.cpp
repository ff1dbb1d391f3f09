// What a physical device offers besides features, properties and formats.
#include "vulkan/instance.h"
#include "vulkan/memory.h"
#include "vulkan/properties.h"

namespace rl::vulkan {

VkResult vkEnumerateDeviceLayerProperties(VkPhysicalDevice, uint32_t* count, VkLayerProperties* layers) {
  return vkEnumerateInstanceLayerProperties(count, layers);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice, const char* layer, uint32_t* count,
                                              VkExtensionProperties* extensions) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : enumerate(kDeviceExtensions, count, extensions);
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice, uint32_t* count,
                                              VkQueueFamilyProperties* families) {
  enumerate(kQueueFamilies, count, families);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice, uint32_t* count,
                                               VkQueueFamilyProperties2* families) {
  enumerate(kQueueFamilies, count, families,
            [](auto& to, const auto& from) { to.queueFamilyProperties = from; });
}

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
  *memory = memoryPropertiesOf(*device->backEnd);
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
                                          VkPhysicalDeviceMemoryProperties2* memory) {
  vkGetPhysicalDeviceMemoryProperties(device, &memory->memoryProperties);
  if (auto* budget = findExtension<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
          *memory, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT))
    describeBudget(*device, *budget);
}

VkResult vkGetPhysicalDeviceToolProperties(VkPhysicalDevice, uint32_t* count,
                                           VkPhysicalDeviceToolProperties*) {
  *count = 0;
  return VK_SUCCESS;
}

}  // namespace rl::vulkan
