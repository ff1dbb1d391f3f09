// Where structures live and their kernel runs: a GPU, or the host in tests. Work runs in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "cuda/driver/gpu.h"
#include "cuda/structures/job.h"
#include "support/result.h"

namespace rl::cuda {

class Machine {
 public:
  virtual ~Machine() = default;

  virtual Status copy(uint64_t to, uint64_t from, uint64_t size) = 0;
  virtual Status upload(uint64_t to, std::span<const std::byte> bytes) = 0;
  virtual Status download(std::span<std::byte> bytes, uint64_t from) = 0;

  // These two are for one thread at a time. The memory lasts until the next call.
  virtual Result<uint64_t> stagingMemory(uint64_t size) = 0;
  virtual Status run(const Batch& batch) = 0;

  template <class T>
  Result<T> read(uint64_t address) {
    T value;
    RL_TRY(download(std::as_writable_bytes(std::span(&value, 1)), address));
    return value;
  }
};

std::unique_ptr<Machine> machineOf(const Gpu& gpu);

}  // namespace rl::cuda
