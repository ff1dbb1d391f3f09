// Memory and buffers.
#pragma once

#include "device/device.h"
#include "vulkan/lifetime.h"
#include "vulkan/mapping.h"
#include "vulkan/object.h"

namespace rl::vulkan {

template <class T>
Result<T> readIndirect(Transfers& transfers, VkDeviceAddress address) {
  T value;
  RL_TRY(transfers.download(std::as_writable_bytes(std::span(&value, 1)), address));
  return value;
}

}  // namespace rl::vulkan

struct VkDeviceMemory_T {
  std::unique_ptr<rl::Memory> memory;
  uint32_t heap;
  VkDeviceSize size;
  const rl::vulkan::Mapping* shareable = nullptr;  // `memory`, if sparse resources can use it
  rl::vulkan::Lifetime lifetime;
};

struct VkBuffer_T {
  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;
  uint64_t replayedAddress = 0;  // what the application said at creation
  VkDeviceAddress address = 0;   // until memory is bound
  std::unique_ptr<rl::vulkan::Mapping> sparse;
  std::shared_ptr<void> registration;  // in checking mode, while shaders may use its addresses
  rl::vulkan::Lifetime lifetime;

  // `length` may be VK_WHOLE_SIZE. The range never leaves the buffer.
  rl::MemoryRange range(VkDeviceSize offset, VkDeviceSize length = VK_WHOLE_SIZE) const {
    if (!address || offset > size) return {};
    return {address + offset, std::min(length, size - offset)};
  }

  // The address of `length` bytes, if they all lie in the buffer.
  rl::Result<VkDeviceAddress> locate(VkDeviceSize offset, VkDeviceSize length) const {
    const rl::MemoryRange rest = range(offset);
    if (length > rest.size) return rl::invalidInput("a copy of ", length, " bytes leaves its buffer");
    return rest.address;
  }

  template <class T>
  rl::Result<T> read(rl::Transfers& transfers, VkDeviceSize offset) const {
    return rl::vulkan::readIndirect<T>(transfers, RL_TRY(locate(offset, sizeof(T))));
  }
};

namespace rl::vulkan {

struct PhysicalDevice;

VkPhysicalDeviceMemoryProperties memoryPropertiesOf(const Device& device);
VkDeviceSize largestAllocation(const Device& device);
void describeBudget(const PhysicalDevice& device, VkPhysicalDeviceMemoryBudgetPropertiesEXT& budget);

// Of a buffer or an image.
struct Footprint {
  VkDeviceSize size;
  VkDeviceSize alignment;
  bool isSparse;
};

VkMemoryRequirements requirementsOf(VkDevice device, const Footprint& footprint);
void describeRequirements(VkDevice device, const Footprint& footprint, VkMemoryRequirements2& requirements);

// Gives a sparse resource its addresses.
VkResult reserve(VkDevice device, VkDeviceSize size, std::unique_ptr<Mapping>& mapping,
                 std::optional<uint64_t> replay = {});

}  // namespace rl::vulkan
