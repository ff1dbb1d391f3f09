#include "vulkan/offer.h"

namespace rl::test {
namespace {

struct Layout {
  VkStructureType type;
  std::string_view name;
  std::vector<std::string_view> members;
};

// VkPhysicalDeviceFeatures2 comes first.
const Layout kLayouts[] = {
#include FEATURE_CHAIN
};

}  // namespace

Features::Features(VkPhysicalDevice device) {
  for (const Layout& layout : kLayouts) {
    Structure* previous = structures_.empty() ? nullptr : &structures_.back();
    structures_.push_back({{layout.type}});
    if (previous) previous->header.pNext = &structures_.back().header;
  }
  vkGetPhysicalDeviceFeatures2(device, reinterpret_cast<VkPhysicalDeviceFeatures2*>(&structures_.front()));
  const Layout* layout = kLayouts;
  for (const Structure& structure : structures_) {
    Group& group = groups_.emplace_back(layout->name);
    for (size_t i = 0; i < layout->members.size(); ++i)
      (structure.values[i] ? group.supported : group.unsupported).push_back(layout->members[i]);
    ++layout;
  }
}

std::vector<VkExtensionProperties> extensionsOf(VkPhysicalDevice device) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data());
  return extensions;
}

}  // namespace rl::test
