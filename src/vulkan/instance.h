#pragma once

#include "device/device.h"
#include "vulkan/extensions.h"
#include "vulkan/mapping.h"
#include "vulkan/messengers.h"
#include "vulkan/object.h"

namespace rl::vulkan {

class Instance;

struct PhysicalDevice : Dispatchable {
  PhysicalDevice(const Instance& instance, std::unique_ptr<Device> backEnd)
      : instance(instance), backEnd(std::move(backEnd)) {}

  const Instance& instance;
  const std::unique_ptr<Device> backEnd;  // logical devices share it, and so its threads
  std::array<std::atomic<VkDeviceSize>, VK_MAX_MEMORY_HEAPS> heapUsage{};
  AddressSpace addressSpace;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkPhysicalDevice, PhysicalDevice);

namespace rl::vulkan {

class Instance : Dispatchable {
 public:
  Instance(uint32_t apiVersion, ExtensionSet extensions, std::unique_ptr<Device> backEnd);

  uint32_t apiVersion() const { return apiVersion_; }
  const ExtensionSet& extensions() const { return extensions_; }
  Messengers& messengers() { return messengers_; }
  const Messengers& messengers() const { return messengers_; }
  std::array<VkPhysicalDevice, 1> physicalDevices() { return {&device_}; }

 private:
  uint32_t apiVersion_;
  ExtensionSet extensions_;
  Messengers messengers_;
  VkPhysicalDevice_T device_;
};

}  // namespace rl::vulkan

RL_DEFINE_HANDLE(VkInstance, Instance);
