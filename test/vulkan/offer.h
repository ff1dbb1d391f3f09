#pragma once

#include <vulkan/vulkan.h>

#include <list>
#include <string_view>
#include <vector>

namespace rl::test {

// What a device says of every feature of its version and extensions.
class Features {
 public:
  struct Group {
    std::string_view name;  // of the structure
    std::vector<std::string_view> supported, unsupported;
  };

  explicit Features(VkPhysicalDevice device);

  // Enables all that are supported.
  const void* chain() const { return &structures_.front(); }
  const std::vector<Group>& groups() const { return groups_; }

 private:
  struct Structure {
    VkBaseOutStructure header;
    VkBool32 values[64];
  };

  std::list<Structure> structures_;
  std::vector<Group> groups_;
};

std::vector<VkExtensionProperties> extensionsOf(VkPhysicalDevice device);

}  // namespace rl::test
