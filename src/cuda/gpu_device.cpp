#include "cuda/gpu_device.h"

#include "cuda/allocator.h"
#include "cuda/codegen/shader_code.h"
#include "cuda/gpu_transfers.h"
#include "cuda/launch/launcher.h"
#include "cuda/structures/structures.h"
#include "debug/session.h"
#include "support/serialise.h"

namespace rl::cuda {
namespace {

class GpuDevice : public Device {
 public:
  GpuDevice(std::unique_ptr<Gpu> gpu, std::unique_ptr<Launcher> launcher, unsigned threads)
      : gpu_(std::move(gpu)), launcher_(std::move(launcher)), workers_(threads) {}

  std::string name() const override { return "Raylathe (" + gpu_->info().name + ")"; }
  uint32_t subgroupSize() const override { return kWarpSize; }
  std::optional<DiscreteInfo> discrete() const override {
    return DiscreteInfo{gpu_->info().memorySize, gpu_->info().uuid};
  }
  WorkerPool& workers() override { return workers_; }

  Result<std::unique_ptr<Memory>> allocate(uint64_t size, MemoryKind kind) override {
    return allocator_.allocate(size, kind);
  }
  Transfers& transfers() override { return transfers_; }
  Structures& structures() override { return *structures_; }

  Result<std::string> compile(llvm::Module& module, const RootSignature& root) override {
    return serialise(static_cast<const ShaderCode&>(*RL_TRY(launcher_->compile(module, root))));
  }
  Result<std::shared_ptr<const CompiledShader>> load(std::string_view binary) override {
    auto code = std::make_shared<ShaderCode>();
    if (!deserialise(binary, *code)) return invalidInput("a shader's binary is malformed");
    return code;
  }
  // Nothing depends on the kind of GPU until shaders are linked.
  std::string compilerSettings() const override { return "ptx"; }
  Result<std::unique_ptr<Pipeline>> link(std::span<const ShaderGroup> groups) override {
    return launcher_->link(groups);
  }
  Status launch(const Pipeline& pipeline, const Launch& launch) override {
    return launcher_->launch(pipeline, launch);
  }
  Status finish() override { return launcher_->finish(); }

 private:
  std::unique_ptr<Gpu> gpu_;
  std::unique_ptr<Launcher> launcher_;
  std::unique_ptr<Structures> structures_ = makeStructures(*gpu_);
  Allocator allocator_{*gpu_};
  GpuTransfers transfers_{*gpu_};
  WorkerPool workers_;
};

}  // namespace

Result<std::unique_ptr<Device>> createDevice(unsigned threads, bool checksEachPass) {
  std::unique_ptr<Gpu> gpu = RL_TRY(Gpu::open());
  // Of all the ways to debug, a GPU has only printing.
  auto session = std::make_shared<debug::Session>(debug::Settings{});
  auto print = [session](const std::string& text) { session->say(debug::Severity::Info, text); };
  std::unique_ptr<Launcher> launcher = RL_TRY(Launcher::create(*gpu, print, checksEachPass));
  std::unique_ptr<Device> device = std::make_unique<GpuDevice>(std::move(gpu), std::move(launcher), threads);
  device->debugging = std::move(session);
  return device;
}

}  // namespace rl::cuda
