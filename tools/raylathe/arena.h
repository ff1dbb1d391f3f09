#pragma once

#include <memory>
#include <span>
#include <vector>

#include "abi/descriptors.h"
#include "device/device.h"

namespace rl::tool {

// Device memory that lasts as long as a run.
class Arena {
 public:
  explicit Arena(Device& device) : device_(device) {}

  Device& device() const { return device_; }

  Memory* adopt(std::unique_ptr<Memory> memory) { return blocks_.emplace_back(std::move(memory)).get(); }

  Result<Memory*> allocate(uint64_t size, MemoryKind kind = MemoryKind::Local) {
    return adopt(RL_TRY(device_.allocate(size, kind)));
  }

  template <class T>
  Result<abi::BufferDescriptor> upload(const std::vector<T>& items) {
    std::span bytes = std::as_bytes(std::span(items));
    if (bytes.size() > UINT32_MAX) return unsupported("the scene needs a buffer of more than 4 GiB");
    Memory* memory = RL_TRY(allocate(bytes.size()));
    RL_TRY(device_.transfers().upload(memory->address(), bytes));
    return abi::BufferDescriptor{memory->address(), static_cast<uint32_t>(bytes.size())};
  }

 private:
  Device& device_;
  std::vector<std::unique_ptr<Memory>> blocks_;
};

}  // namespace rl::tool
