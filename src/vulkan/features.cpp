#include "vulkan/features.h"

namespace rl::vulkan {
namespace {

struct Feature {
  const char* name;
  bool isSupported;
};

// A structure of features is a header and then one VkBool32 for each of these. Other structures have none.
std::span<const Feature> featuresOf(VkStructureType type) {
  switch (type) {
#include "generated/features.inc"
    default:
      return {};
  }
}

Status checkChain(const void* first) {
  for (auto* structure = static_cast<const VkBaseInStructure*>(first); structure;
       structure = structure->pNext) {
    const auto* isRequested = reinterpret_cast<const VkBool32*>(structure + 1);
    for (const Feature& feature : featuresOf(structure->sType))
      if (*isRequested++ && !feature.isSupported)
        return unsupported("the feature ", feature.name, " is not supported");
  }
  return {};
}

void fillChain(void* first) {
  for (auto* structure = static_cast<VkBaseOutStructure*>(first); structure; structure = structure->pNext)
    std::ranges::transform(featuresOf(structure->sType), reinterpret_cast<VkBool32*>(structure + 1),
                           &Feature::isSupported);
}

}  // namespace

Status checkFeatures(const VkDeviceCreateInfo& info) {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, const_cast<void*>(info.pNext)};
  if (info.pEnabledFeatures) core.features = *info.pEnabledFeatures;
  return checkChain(&core);
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice, VkPhysicalDeviceFeatures2* features) {
  fillChain(features);
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice, VkPhysicalDeviceFeatures* features) {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  fillChain(&core);
  *features = core.features;
}

}  // namespace rl::vulkan
