// One GPU and its one stream. Any thread may call anything. The Gpu must outlive what it makes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "support/result.h"

namespace rl::cuda {

class Context;

struct GpuInfo {
  std::string name;
  std::array<uint8_t, 16> uuid{};
  uint64_t memorySize = 0;
  uint32_t architecture = 0;  // 90 for sm_90
  uint32_t multiprocessors = 0;
};

// Gives a resource back to the driver.
using Owner = std::unique_ptr<void, std::function<void(void*)>>;

// Aligned to 256 bytes, and not zeroed. Destroying it waits for queued work.
class Allocation {
 public:
  uint64_t address() const { return address_; }
  uint64_t size() const { return size_; }
  std::byte* host() const { return host_; }  // null unless it is mapped

 private:
  friend class Gpu;
  uint64_t address_ = 0;
  uint64_t size_ = 0;
  std::byte* host_ = nullptr;
  Owner owner_;
};

// Valid while its module lives.
class Kernel {
 public:
  // How many blocks one multiprocessor holds at once.
  Result<uint32_t> residentBlocks(uint32_t blockSize, uint32_t sharedBytes = 0) const;
  // Needed for more than 48 KiB of dynamic shared memory.
  Status allowSharedBytes(uint32_t bytes) const;

 private:
  friend class Module;
  friend class Gpu;
  [[maybe_unused]] const Context* context_ = nullptr;  // the tests' emulator needs none
  void* function_ = nullptr;
};

// Destroying it waits for queued work.
class Module {
 public:
  Result<Kernel> kernel(const std::string& name) const;
  Result<uint64_t> globalAddress(const std::string& name) const;

 private:
  friend class Gpu;
  [[maybe_unused]] const Context* context_ = nullptr;
  Owner module_;
};

struct JitOptions {
  uint32_t maxRegisters = 0;  // 0 leaves it to the driver
};

struct Grid {
  std::array<uint32_t, 3> blocks{1, 1, 1};
  std::array<uint32_t, 3> threads{1, 1, 1};  // of each block
  uint32_t sharedBytes = 0;                  // dynamic shared memory
  bool cooperative = false;                  // all blocks are resident at once, or the launch fails
};

class Gpu {
 public:
  // The first GPU that CUDA lists. Unsupported if there is no driver, no GPU, or only one before sm_80.
  static Result<std::unique_ptr<Gpu>> open();
  ~Gpu();

  const GpuInfo& info() const { return info_; }

  Result<Allocation> allocate(uint64_t size) const;
  // Pinned host memory, which the GPU reaches over the bus.
  Result<Allocation> allocateMapped(uint64_t size) const;

  Result<Module> load(std::string_view ptx, const JitOptions& options = {}) const;

  // These queue work, which runs in order. A fault in it is DeviceLost from some later call.
  Status copy(uint64_t to, uint64_t from, uint64_t size) const;
  Status fillBytes(uint64_t to, uint8_t value, uint64_t size) const;
  Status fillWords(uint64_t to, uint32_t value, uint64_t count) const;
  // Ordinary host memory has been read by the time this returns.
  Status upload(uint64_t to, std::span<const std::byte> bytes) const;
  // `arguments` points to the value of each parameter. A grid with no blocks does nothing.
  Status launchWith(const Kernel& kernel, const Grid& grid, std::span<const void* const> arguments) const;
  template <class... Arguments>
  Status launch(const Kernel& kernel, const Grid& grid, const Arguments&... arguments) const {
    return launchWith(kernel, grid, std::array<const void*, sizeof...(arguments)>{&arguments...});
  }

  // These wait for all queued work.
  Status download(std::span<std::byte> bytes, uint64_t from) const;
  Status synchronise() const;

 private:
  Gpu(std::unique_ptr<Context> context, GpuInfo info);

  std::unique_ptr<Context> context_;
  GpuInfo info_;
};

}  // namespace rl::cuda
