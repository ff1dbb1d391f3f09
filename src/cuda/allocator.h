#pragma once

#include <map>
#include <mutex>

#include "cuda/driver/gpu.h"
#include "device/memory.h"

namespace rl::cuda {

// CUDA frees memory only once the GPU is idle, so some freed local memory is kept for reuse instead. That
// needs no wait, because all work runs in order.
class Allocator {
 public:
  explicit Allocator(const Gpu& gpu) : gpu_(gpu) {}

  // The allocator must outlive the memory.
  Result<std::unique_ptr<Memory>> allocate(uint64_t size, MemoryKind kind);

 private:
  class Block;

  Result<Allocation> take(uint64_t size);
  void keep(Allocation allocation);

  const Gpu& gpu_;
  std::mutex mutex_;
  std::multimap<uint64_t, Allocation> spare_;  // by size
  uint64_t spareSize_ = 0;
};

}  // namespace rl::cuda
