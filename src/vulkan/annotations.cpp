#include "vulkan/annotations.h"

#include "vulkan/device.h"

struct VkPrivateDataSlot_T {};

namespace rl::vulkan {
namespace {

const void* objectOf(uint64_t handle) { return reinterpret_cast<const void*>(handle); }

}  // namespace

void Annotations::setName(const void* object, std::string name) {
  std::scoped_lock lock(mutex_);
  entries_[object].name = std::move(name);
}

std::string Annotations::nameOf(const void* object) const {
  std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(object);
  return entry == entries_.end() ? "" : entry->second.name;
}

void Annotations::setData(const void* object, VkPrivateDataSlot slot, uint64_t data) {
  std::scoped_lock lock(mutex_);
  entries_[object].data[slot] = data;
}

uint64_t Annotations::dataOf(const void* object, VkPrivateDataSlot slot) const {
  std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(object);
  return entry != entries_.end() && entry->second.data.contains(slot) ? entry->second.data.at(slot) : 0;
}

void Annotations::forgetObject(const void* object) {
  std::scoped_lock lock(mutex_);
  entries_.erase(object);
}

void Annotations::forgetSlot(VkPrivateDataSlot slot) {
  std::scoped_lock lock(mutex_);
  for (auto& [object, entry] : entries_) entry.data.erase(slot);
}

VkResult vkCreatePrivateDataSlot(VkDevice, const VkPrivateDataSlotCreateInfo*, const VkAllocationCallbacks*,
                                 VkPrivateDataSlot* slot) {
  return create(slot);
}

void vkDestroyPrivateDataSlot(VkDevice device, VkPrivateDataSlot slot, const VkAllocationCallbacks*) {
  device->annotations().forgetSlot(slot);
  delete slot;
}

VkResult vkSetPrivateData(VkDevice device, VkObjectType, uint64_t handle, VkPrivateDataSlot slot,
                          uint64_t data) {
  device->annotations().setData(objectOf(handle), slot, data);
  return VK_SUCCESS;
}

void vkGetPrivateData(VkDevice device, VkObjectType, uint64_t handle, VkPrivateDataSlot slot,
                      uint64_t* data) {
  *data = device->annotations().dataOf(objectOf(handle), slot);
}

VkResult vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
  device->annotations().setName(objectOf(info->objectHandle), info->pObjectName ? info->pObjectName : "");
  return VK_SUCCESS;
}

// Tags are for tools.
VkResult vkSetDebugUtilsObjectTagEXT(VkDevice, const VkDebugUtilsObjectTagInfoEXT*) { return VK_SUCCESS; }

}  // namespace rl::vulkan
