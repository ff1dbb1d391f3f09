#pragma once

#include <atomic>
#include <memory>

#include "device/memory.h"

namespace rl::vulkan {

// Host memory for capture and replay: a later run, or a later allocation, can ask for the same address.
class ReplayableAddresses {
 public:
  // Takes a new address if `address` is 0. Fails with ErrorKind::InvalidInput if `address` is taken.
  Result<std::unique_ptr<Memory>> allocate(uint64_t size, uint64_t address);

 private:
  // The kernel puts programs and their other mappings far from here, and no address is handed out twice. So
  // a captured address is still free when it is replayed.
  std::atomic<uint64_t> next_ = uint64_t{1} << 45;
};

}  // namespace rl::vulkan
