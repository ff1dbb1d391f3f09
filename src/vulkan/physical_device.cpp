// What a physical device offers besides features, properties and formats.
#include "vulkan/features.h"
#include "vulkan/instance.h"
#include "vulkan/memory.h"
#include "vulkan/properties.h"

namespace rl::vulkan {
namespace {

auto familiesOf(const Device& device) {
  auto families = std::to_array(kQueueFamilies);
  if (device.discrete()) return families;
  families.front().queueFlags |= VK_QUEUE_GRAPHICS_BIT;
  for (VkQueueFamilyProperties& family : families) family.queueFlags |= VK_QUEUE_SPARSE_BINDING_BIT;
  return families;
}

}  // namespace

VkResult vkEnumerateDeviceLayerProperties(VkPhysicalDevice, uint32_t* count, VkLayerProperties* layers) {
  return vkEnumerateInstanceLayerProperties(count, layers);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char* layer, uint32_t* count,
                                              VkExtensionProperties* extensions) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : enumerate(extensionsOf(*device->backEnd), count, extensions);
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t* count,
                                              VkQueueFamilyProperties* families) {
  enumerate(familiesOf(*device->backEnd), count, families);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice device, uint32_t* count,
                                               VkQueueFamilyProperties2* families) {
  enumerate(familiesOf(*device->backEnd), count, families,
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
