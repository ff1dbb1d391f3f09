#pragma once

#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

#include "vulkan/object.h"

namespace rl::vulkan {

// What an application attaches to a device's objects: debug names and private data. Few objects have any, so
// it is kept beside them, by handle. Thread-safe.
class Annotations {
 public:
  void setName(const void* object, std::string name);
  std::string nameOf(const void* object) const;  // empty if it has none

  void setData(const void* object, VkPrivateDataSlot slot, uint64_t data);
  uint64_t dataOf(const void* object, VkPrivateDataSlot slot) const;  // 0 if it has none

  // A later object or slot may get the same handle, and must start with nothing.
  void forgetObject(const void* object);
  void forgetSlot(VkPrivateDataSlot slot);

 private:
  struct Entry {
    std::string name;
    std::map<VkPrivateDataSlot, uint64_t> data;
  };

  mutable std::mutex mutex_;
  std::unordered_map<const void*, Entry> entries_;
};

}  // namespace rl::vulkan
