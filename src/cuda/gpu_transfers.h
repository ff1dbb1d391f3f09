#pragma once

#include <mutex>
#include <optional>

#include "cuda/driver/gpu.h"
#include "device/memory.h"

namespace rl::cuda {

class GpuTransfers : public Transfers {
 public:
  explicit GpuTransfers(const Gpu& gpu) : gpu_(gpu) {}

  Status copy(uint64_t to, uint64_t from, uint64_t size) override { return gpu_.copy(to, from, size); }
  Status copyRows(const Rows& to, const Rows& from, const RowCounts& counts) override;
  Status fill(uint64_t to, uint32_t word, uint64_t count) override { return gpu_.fillWords(to, word, count); }
  Status upload(uint64_t to, std::span<const std::byte> bytes) override { return gpu_.upload(to, bytes); }
  Status download(std::span<std::byte> bytes, uint64_t from) override { return gpu_.download(bytes, from); }

 private:
  // Loaded on first use, as most programs never need it.
  Result<Kernel> rowKernel();

  const Gpu& gpu_;
  std::mutex mutex_;
  std::optional<Module> module_;
};

std::string_view copyRowsPtx();

}  // namespace rl::cuda
