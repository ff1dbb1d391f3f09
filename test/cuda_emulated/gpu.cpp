// A GPU whose memory is the host's, and which finishes all work at once.
#include "cuda/driver/gpu.h"

#include <llvm/ADT/ScopeExit.h>

#include <cfenv>
#include <cstring>
#include <map>
#include <mutex>

#include "cpu/codegen/jit.h"
#include "cuda/codegen/kernel.h"
#include "cuda/codegen/pushed_bank.h"
#include "cuda/structures/kernel/kernel.h"
#include "cuda/structures/machine.h"
#include "cuda_emulated/block.h"
#include "device/host_transfers.h"
#include "support/pages.h"

namespace rl::cuda {

class Context {
 public:
  cpu::Jit jit;
  std::mutex stream;
};

Gpu::Gpu(std::unique_ptr<Context> context, GpuInfo info)
    : context_(std::move(context)), info_(std::move(info)) {}
Gpu::~Gpu() = default;

Result<std::unique_ptr<Gpu>> Gpu::open() {
  return std::unique_ptr<Gpu>(new Gpu(std::make_unique<Context>(),
                                      {.name = "emulated", .memorySize = 1ull << 32, .multiprocessors = 2}));
}

Result<Allocation> Gpu::allocateMapped(uint64_t size) const {
  auto pages = std::make_shared<Pages>(RL_TRY(Pages::map(size + 1)));
  Allocation allocation;
  allocation.host_ = pages->data();
  allocation.address_ = hostAddress(pages->data());
  allocation.size_ = size;
  allocation.owner_ = Owner(pages->data(), [pages](void*) {});
  return allocation;
}

Result<Allocation> Gpu::allocate(uint64_t size) const { return allocateMapped(size); }

using Symbols = std::map<std::string, uint64_t>;

Result<Module> Gpu::load(std::string_view ptx, const JitOptions&) const {
  std::vector<std::string> names{kKernelName};
  if (ptx.find(kGatherKernelName) != ptx.npos)
    names.insert(names.end(), {kGatherKernelName, kGatheredName, kBankName});
  cpu::LoadedCode code = RL_TRY(context_->jit.load(ptx, names));
  auto symbols = std::make_shared<Symbols>();
  for (size_t i = 0; i < names.size(); ++i) (*symbols)[names[i]] = uint64_t(code.functions[i]);
  Module module;
  module.module_ = Owner(symbols.get(), [code, symbols](void*) {});
  return module;
}

Result<uint64_t> Module::globalAddress(const std::string& name) const {
  return static_cast<const Symbols*>(module_.get())->at(name);
}

Result<Kernel> Module::kernel(const std::string& name) const {
  Kernel kernel;
  kernel.function_ = reinterpret_cast<void*>(RL_TRY(globalAddress(name)));
  return kernel;
}

Result<uint32_t> Kernel::residentBlocks(uint32_t, uint32_t) const { return 1; }
Status Kernel::allowSharedBytes(uint32_t) const { return {}; }

Status Gpu::launchWith(const Kernel& kernel, const Grid& grid, std::span<const void* const> arguments) const {
  std::scoped_lock lock(context_->stream);
  llvm::scope_exit restore([rounding = std::fegetround()] { std::fesetround(rounding); });
  std::fesetround(FE_TONEAREST);
  for (uint32_t z = 0; z < grid.blocks[2]; ++z)
    for (uint32_t y = 0; y < grid.blocks[1]; ++y)
      for (uint32_t x = 0; x < grid.blocks[0]; ++x)
        if (!test::runBlock(reinterpret_cast<test::HostKernel>(kernel.function_), arguments[0], {x, y, z},
                            grid.threads[0]))
          return makeError(ErrorKind::DeviceLost, "the threads of a block wait for each other");
  return {};
}

Status Gpu::copy(uint64_t to, uint64_t from, uint64_t size) const {
  return HostTransfers().copy(to, from, size);
}
Status Gpu::fillWords(uint64_t to, uint32_t value, uint64_t count) const {
  return HostTransfers().fill(to, value, count);
}
Status Gpu::upload(uint64_t to, std::span<const std::byte> bytes) const {
  return HostTransfers().upload(to, bytes);
}
Status Gpu::download(std::span<std::byte> bytes, uint64_t from) const {
  return HostTransfers().download(bytes, from);
}
Status Gpu::synchronise() const { return {}; }

Status Gpu::fillBytes(uint64_t to, uint8_t value, uint64_t size) const {
  std::memset(hostPointer(to), value, size);
  return {};
}

namespace {

class EmulatedMachine final : public Machine {
 public:
  explicit EmulatedMachine(const Gpu& gpu) : gpu_(gpu) {}

  Status copy(uint64_t to, uint64_t from, uint64_t size) override { return gpu_.copy(to, from, size); }
  Status upload(uint64_t to, std::span<const std::byte> bytes) override { return gpu_.upload(to, bytes); }
  Status download(std::span<std::byte> bytes, uint64_t from) override { return gpu_.download(bytes, from); }
  Result<uint64_t> stagingMemory(uint64_t size) override {
    return (staging_ = RL_TRY(gpu_.allocate(size))).address();
  }
  Status run(const Batch& batch) override {
    rl_build_structures(batch);
    return {};
  }

 private:
  const Gpu& gpu_;
  Allocation staging_;
};

}  // namespace

std::unique_ptr<Machine> machineOf(const Gpu& gpu) { return std::make_unique<EmulatedMachine>(gpu); }

}  // namespace rl::cuda
