// What the handles of resources refer to. Each state holds its device first, so that it outlives the memory.
#pragma once

#include "device/device.h"
#include "raylathe/argument.h"
#include "runtime/images.h"
#include "runtime/structure_links.h"

namespace raylathe {

using rl::invalidInput;
using rl::unsupported;

struct DeviceState {
  std::unique_ptr<rl::Device> device;
  std::string cacheFolder;
};

inline rl::Device& backEndOf(const Device& device) { return *stateOf(device).device; }

// The bytes are there by the time this returns, or once queued work is done.
Result<std::unique_ptr<rl::Memory>> upload(const Device& device, std::span<const std::byte> bytes);

struct BufferState {
  Device device;
  std::unique_ptr<rl::Memory> memory;
  uint64_t size = 0;
  DataType numbers;  // opaque unless it was made from numbers
};

struct ImageState {
  Device device;
  std::unique_ptr<rl::Memory> memory;
  rl::ImageLayout layout;
  rl::abi::ImageDescriptor descriptor;
};

rl::abi::SamplerDescriptor descriptorOf(const Sampler& sampler);

struct BottomLevelState {
  Device device;
  std::unique_ptr<rl::Memory> memory;
  std::optional<size_t> topology;  // a hash of what a refit must keep, if the structure allows one
  uint64_t refits = 0;
  std::optional<rl::LinkedMemory> links;  // if it serves kernels
};

struct TopLevelState {
  struct Model {
    BottomLevel level;
    uint64_t refits;  // as this structure knows it
  };

  Device device;
  std::unique_ptr<rl::Memory> memory;
  size_t instances = 0;
  std::vector<Model> models;
  std::optional<rl::LinkedMemory> links;  // if all its models serve kernels
};

}  // namespace raylathe
