#include "cuda/structures/machine.h"

#include <algorithm>
#include <bit>

#include "cuda/structures/kernel/kernel.h"
#include "support/align.h"

namespace rl::cuda {

std::string_view buildKernelPtx();

namespace {

class GpuMachine final : public Machine {
 public:
  explicit GpuMachine(const Gpu& gpu) : gpu_(gpu) {}

  Status copy(uint64_t to, uint64_t from, uint64_t size) override { return gpu_.copy(to, from, size); }
  Status upload(uint64_t to, std::span<const std::byte> bytes) override { return gpu_.upload(to, bytes); }
  Status download(std::span<std::byte> bytes, uint64_t from) override { return gpu_.download(bytes, from); }

  Result<uint64_t> stagingMemory(uint64_t size) override {
    constexpr uint64_t kLeast = 1 << 16;
    if (staging_.size() < size) staging_ = RL_TRY(gpu_.allocate(std::bit_ceil(std::max(size, kLeast))));
    return staging_.address();
  }

  Status run(const Batch& batch) override {
    if (mostBlocks_ == 0) RL_TRY(loadKernel());
    uint32_t blocks = std::min(divideUp(batch.slotCount, kBuildBlockSize), mostBlocks_);
    return gpu_.launch(kernel_, {{blocks, 1, 1}, {kBuildBlockSize, 1, 1}, 0, true}, batch);
  }

 private:
  Status loadKernel() {
    module_ = RL_TRY(gpu_.load(buildKernelPtx(), {.maxRegisters = kBuildRegisters}));
    kernel_ = RL_TRY(module_.kernel("rl_build_structures"));
    mostBlocks_ = RL_TRY(kernel_.residentBlocks(kBuildBlockSize)) * gpu_.info().multiprocessors;
    if (mostBlocks_ == 0) return unsupported("the GPU cannot run the acceleration structure builder");
    return {};
  }

  const Gpu& gpu_;
  Allocation staging_;
  Module module_;
  Kernel kernel_;
  uint32_t mostBlocks_ = 0;
};

}  // namespace

std::unique_ptr<Machine> machineOf(const Gpu& gpu) { return std::make_unique<GpuMachine>(gpu); }

}  // namespace rl::cuda
