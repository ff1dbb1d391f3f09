#include <cstring>
#include <deque>

#include "cuda_bvh/bench.h"

namespace rl::test {

std::string_view probePtx();

namespace {

class HostMachine final : public cuda::Machine {
 public:
  Status copy(uint64_t to, uint64_t from, uint64_t size) override {
    if (size != 0) std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from), size);
    return {};
  }
  Status upload(uint64_t to, std::span<const std::byte> bytes) override {
    return copy(to, reinterpret_cast<uint64_t>(bytes.data()), bytes.size());
  }
  Status download(std::span<std::byte> bytes, uint64_t from) override {
    return copy(reinterpret_cast<uint64_t>(bytes.data()), from, bytes.size());
  }
  Result<uint64_t> stagingMemory(uint64_t size) override {
    return (staging_ = GuardedMemory(size)).address();
  }
  Status run(const cuda::Batch& batch) override { return cuda::rl_build_structures(batch), Status{}; }

 private:
  GuardedMemory staging_;
};

class HostPlatform final : public Platform {
 public:
  uint64_t allocate(size_t size) override { return memory_.emplace_back(size).address(); }
  std::unique_ptr<cuda::Machine> makeMachine() override { return std::make_unique<HostMachine>(); }
  void run(const ProbeLaunch& launch) override { rl_run_probes(launch); }

 private:
  std::deque<GuardedMemory> memory_;
};

template <class T>
T valueOf(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

class GpuPlatform final : public Platform {
 public:
  explicit GpuPlatform(const cuda::Gpu& gpu)
      : gpu_(gpu),
        module_(valueOf(gpu.load(probePtx()))),
        kernel_(valueOf(module_.kernel("rl_run_probes"))) {}

  uint64_t allocate(size_t size) override {
    return memory_.emplace_back(valueOf(gpu_.allocate(size))).address();
  }
  std::unique_ptr<cuda::Machine> makeMachine() override { return cuda::machineOf(gpu_); }

  void run(const ProbeLaunch& launch) override {
    constexpr uint32_t kThreads = 128;
    require(gpu_.launch(kernel_, {{divideUp(launch.count, kThreads), 1, 1}, {kThreads, 1, 1}}, launch));
  }

 private:
  const cuda::Gpu& gpu_;
  cuda::Module module_;
  cuda::Kernel kernel_;
  std::deque<cuda::Allocation> memory_;
};

}  // namespace

std::unique_ptr<Platform> hostPlatform() { return std::make_unique<HostPlatform>(); }

Result<std::unique_ptr<Platform>> gpuPlatform() {
  static const Result<std::unique_ptr<cuda::Gpu>> kGpu = cuda::Gpu::open();
  if (!kGpu) return kGpu.error();
  return std::make_unique<GpuPlatform>(**kGpu);
}

}  // namespace rl::test
