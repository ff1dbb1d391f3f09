#include "cuda/driver/gpu.h"

#include <algorithm>

#include "cuda/driver/context.h"

namespace rl::cuda {
namespace {

constexpr uint32_t kOldestArchitecture = 80;
constexpr size_t kErrorLogSize = 1024;

Result<GpuInfo> describe(const Context& context) {
  constexpr std::string_view kPurpose = "describe the GPU";
  int device = context.device();
  auto attribute = [&](api::DeviceAttribute which) -> Result<uint32_t> {
    int value = 0;
    RL_TRY(context.call(kPurpose, &Context::cuDeviceGetAttribute, &value, which, device));
    return uint32_t(value);
  };
  GpuInfo info;
  std::array<char, 128> name{};
  RL_TRY(context.call(kPurpose, &Context::cuDeviceGetName, name.data(), int(name.size() - 1), device));
  info.name = name.data();
  RL_TRY(context.call(kPurpose, &Context::cuDeviceGetUuid, info.uuid.data(), device));
  RL_TRY(context.call(kPurpose, &Context::cuDeviceTotalMem, &info.memorySize, device));
  info.architecture = 10 * RL_TRY(attribute(api::kCapabilityMajor));
  info.architecture += RL_TRY(attribute(api::kCapabilityMinor));
  info.multiprocessors = RL_TRY(attribute(api::kMultiprocessorCount));
  return info;
}

// Queued work may still use the resource, so its release waits.
template <class Function, class Resource>
Owner own(const Context& context, Function api::Functions::* release, Resource resource) {
  return {reinterpret_cast<void*>(resource), [&context, release, resource](void*) {
            context.invoke(&Context::cuStreamSynchronize, context.stream());
            context.invoke(release, resource);
          }};
}

}  // namespace

Result<uint32_t> Kernel::residentBlocks(uint32_t blockSize, uint32_t sharedBytes) const {
  int blocks = 0;
  RL_TRY(context_->call("find a kernel's occupancy", &Context::cuOccupancyMaxActiveBlocksPerMultiprocessor,
                        &blocks, function_, int(blockSize), sharedBytes));
  return uint32_t(blocks);
}

Status Kernel::allowSharedBytes(uint32_t bytes) const {
  return context_->call("give a kernel its shared memory", &Context::cuFuncSetAttribute, function_,
                        api::kMaxDynamicSharedBytes, int(bytes));
}

Result<Kernel> Module::kernel(const std::string& name) const {
  std::string purpose = "find the kernel " + name;
  Kernel kernel;
  kernel.context_ = context_;
  RL_TRY(
      context_->call(purpose, &Context::cuModuleGetFunction, &kernel.function_, module_.get(), name.c_str()));
  return kernel;
}

Result<uint64_t> Module::globalAddress(const std::string& name) const {
  uint64_t address = 0;
  RL_TRY(context_->call("find the variable " + name, &Context::cuModuleGetGlobal, &address, nullptr,
                        module_.get(), name.c_str()));
  return address;
}

Gpu::Gpu(std::unique_ptr<Context> context, GpuInfo info)
    : context_(std::move(context)), info_(std::move(info)) {}

Gpu::~Gpu() = default;

Result<std::unique_ptr<Gpu>> Gpu::open() {
  std::unique_ptr<Context> context = RL_TRY(Context::open());
  GpuInfo info = RL_TRY(describe(*context));
  if (info.architecture < kOldestArchitecture)
    return unsupported("the ", info.name, " is sm_", info.architecture, ", and Raylathe needs sm_",
                       kOldestArchitecture, " or later");
  return std::unique_ptr<Gpu>(new Gpu(std::move(context), std::move(info)));
}

Result<Allocation> Gpu::allocate(uint64_t size) const {
  Allocation allocation;
  RL_TRY(context_->call("allocate " + std::to_string(size) + " bytes on the GPU", &Context::cuMemAlloc,
                        &allocation.address_, std::max<uint64_t>(size, 1)));
  allocation.size_ = size;
  allocation.owner_ = own(*context_, &Context::cuMemFree, allocation.address_);
  return allocation;
}

Result<Allocation> Gpu::allocateMapped(uint64_t size) const {
  std::string purpose = "allocate " + std::to_string(size) + " bytes of pinned host memory";
  void* host = nullptr;
  RL_TRY(context_->call(purpose, &Context::cuMemHostAlloc, &host, std::max<uint64_t>(size, 1),
                        api::kHostAllocDeviceMap));
  Allocation allocation;
  allocation.size_ = size;
  allocation.host_ = static_cast<std::byte*>(host);
  allocation.owner_ = own(*context_, &Context::cuMemFreeHost, host);
  RL_TRY(context_->call(purpose, &Context::cuMemHostGetDevicePointer, &allocation.address_, host, 0u));
  return allocation;
}

Result<Module> Gpu::load(std::string_view ptx, const JitOptions& options) const {
  std::string terminated(ptx);
  std::array<char, kErrorLogSize + 1> log{};
  const std::array names{api::kJitErrorLog, api::kJitErrorLogSize, api::kJitMaxRegisters};
  std::array<uintptr_t, 3> values{reinterpret_cast<uintptr_t>(log.data()), kErrorLogSize,
                                  options.maxRegisters};
  api::Handle handle = nullptr;
  Status loaded = context_->call("load PTX", &Context::cuModuleLoadDataEx, &handle, terminated.c_str(),
                                 options.maxRegisters ? 3u : 2u, names.data(), values.data());
  if (!loaded) {
    std::ranges::replace(log, '\n', ' ');
    return makeError(loaded.error().kind, loaded.error().message, log[0] ? ": " : "", log.data());
  }
  Module module;
  module.context_ = context_.get();
  module.module_ = own(*context_, &Context::cuModuleUnload, handle);
  return module;
}

Status Gpu::copy(uint64_t to, uint64_t from, uint64_t size) const {
  if (size == 0) return {};
  return context_->call("copy GPU memory", &Context::cuMemcpyAsync, to, from, size, context_->stream());
}

Status Gpu::fillBytes(uint64_t to, uint8_t value, uint64_t size) const {
  if (size == 0) return {};
  return context_->call("fill GPU memory", &Context::cuMemsetD8Async, to, value, size, context_->stream());
}

Status Gpu::fillWords(uint64_t to, uint32_t value, uint64_t count) const {
  if (count == 0) return {};
  return context_->call("fill GPU memory", &Context::cuMemsetD32Async, to, value, count, context_->stream());
}

Status Gpu::upload(uint64_t to, std::span<const std::byte> bytes) const {
  if (bytes.empty()) return {};
  return context_->call("copy to the GPU", &Context::cuMemcpyHtoDAsync, to, bytes.data(), bytes.size(),
                        context_->stream());
}

Status Gpu::launchWith(const Kernel& kernel, const Grid& grid, std::span<const void* const> arguments) const {
  auto [x, y, z] = grid.blocks;
  if (x == 0 || y == 0 || z == 0) return {};
  auto launchBy = [&](auto function, auto... extra) {
    return context_->call("launch a kernel", function, kernel.function_, grid.blocks[0], grid.blocks[1],
                          grid.blocks[2], grid.threads[0], grid.threads[1], grid.threads[2], grid.sharedBytes,
                          context_->stream(), arguments.data(), extra...);
  };
  return grid.cooperative ? launchBy(&Context::cuLaunchCooperativeKernel)
                          : launchBy(&Context::cuLaunchKernel, nullptr);
}

Status Gpu::download(std::span<std::byte> bytes, uint64_t from) const {
  if (!bytes.empty())
    RL_TRY(context_->call("copy from the GPU", &Context::cuMemcpyDtoHAsync, bytes.data(), from, bytes.size(),
                          context_->stream()));
  return synchronise();
}

Status Gpu::synchronise() const {
  return context_->call("wait for the GPU", &Context::cuStreamSynchronize, context_->stream());
}

}  // namespace rl::cuda
