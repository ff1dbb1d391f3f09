#include "vulkan/features.h"

#include "vulkan/instance.h"

namespace rl::vulkan {
namespace {

struct Feature {
  const char* name;
  enum { Never, OnCpu, Always } offered;

  bool isSupportedBy(const Device& device) const {
    return offered == Always || (offered == OnCpu && !device.discrete());
  }
};

// A structure of features is a header and then one VkBool32 for each of these. Other structures have none.
std::span<const Feature> featuresOf(VkStructureType type) {
  switch (type) {
#include "generated/features.inc"
    default:
      return {};
  }
}

Status checkChain(const Device& device, const void* first) {
  for (auto* structure = static_cast<const VkBaseInStructure*>(first); structure;
       structure = structure->pNext) {
    const auto* isRequested = reinterpret_cast<const VkBool32*>(structure + 1);
    for (const Feature& feature : featuresOf(structure->sType))
      if (*isRequested++ && !feature.isSupportedBy(device))
        return unsupported("the feature ", feature.name, " is not supported");
  }
  return {};
}

void fillChain(const Device& device, void* first) {
  for (auto* structure = static_cast<VkBaseOutStructure*>(first); structure; structure = structure->pNext)
    std::ranges::transform(featuresOf(structure->sType), reinterpret_cast<VkBool32*>(structure + 1),
                           [&](const Feature& feature) { return feature.isSupportedBy(device); });
}

}  // namespace

Status checkFeatures(const Device& device, const VkDeviceCreateInfo& info) {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, const_cast<void*>(info.pNext)};
  if (info.pEnabledFeatures) core.features = *info.pEnabledFeatures;
  return checkChain(device, &core);
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  fillChain(*device->backEnd, features);
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice device, VkPhysicalDeviceFeatures* features) {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  fillChain(*device->backEnd, &core);
  *features = core.features;
}

}  // namespace rl::vulkan
