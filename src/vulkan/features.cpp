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

std::vector<Feature> requestedBy(const VkDeviceCreateInfo& info) {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, const_cast<void*>(info.pNext)};
  if (info.pEnabledFeatures) core.features = *info.pEnabledFeatures;
  std::vector<Feature> requested;
  for (auto* structure = reinterpret_cast<const VkBaseInStructure*>(&core); structure;
       structure = structure->pNext) {
    const auto* isRequested = reinterpret_cast<const VkBool32*>(structure + 1);
    for (const Feature& feature : featuresOf(structure->sType))
      if (*isRequested++) requested.push_back(feature);
  }
  return requested;
}

void fillChain(const Device& device, void* first) {
  for (auto* structure = static_cast<VkBaseOutStructure*>(first); structure; structure = structure->pNext)
    std::ranges::transform(featuresOf(structure->sType), reinterpret_cast<VkBool32*>(structure + 1),
                           [&](const Feature& feature) { return feature.isSupportedBy(device); });
}

}  // namespace

Status checkFeatures(const Device& device, const VkDeviceCreateInfo& info) {
  for (const Feature& feature : requestedBy(info))
    if (!feature.isSupportedBy(device)) return unsupported("the feature ", feature.name, " is not supported");
  return {};
}

Robustness robustnessOf(const VkDeviceCreateInfo& info) {
  Robustness robustness;
  for (const Feature& feature : requestedBy(info)) {
    robustness.buffers |= std::string_view(feature.name).starts_with("robustBufferAccess");
    robustness.images |= std::string_view(feature.name).starts_with("robustImageAccess");
  }
  return robustness;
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
