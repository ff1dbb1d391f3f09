#include "cpu/cpu_device.h"

#include "cpu/codegen/jit.h"
#include "cpu/host_structures.h"
#include "cpu/scheduler/scheduler.h"
#include "debug/checked_structures.h"
#include "debug/session.h"
#include "debug/shader_tables.h"
#include "device/host_transfers.h"
#include "raster/rasteriser.h"
#include "support/serialise.h"

namespace rl::cpu {
namespace {

class HostMemory : public Memory {
 public:
  // In checking mode it counts as a buffer, until the interface above says otherwise.
  HostMemory(Pages pages, uint64_t size, std::shared_ptr<debug::Session> checking)
      : pages_(std::move(pages)), checking_(std::move(checking)) {
    if (checking_) life_ = checking_->objects().addBuffer({uint64_t(pages_.data()), size});
  }

  ~HostMemory() override {
    if (checking_) checking_->objects().clear({uint64_t(pages_.data()), pages_.size()});
  }

  std::byte* host() const override { return pages_.data(); }
  uint64_t address() const override { return uint64_t(pages_.data()); }

 private:
  Pages pages_;
  std::shared_ptr<debug::Session> checking_;  // null outside checking mode
  debug::LiveObjects::Life life_;
};

class CpuDevice : public Device {
 public:
  CpuDevice(CompileOptions options, unsigned threads, const debug::Settings& settings)
      : options_(std::move(options)),
        workers_(threads),
        scheduler_(workers_, traverserFor(options_.machine.instructionSet)) {
    debugging = std::make_shared<debug::Session>(settings);
    if (settings.checks) structures_ = debug::checkStructures(std::move(structures_), *debugging);
  }

  std::string name() const override {
    const Machine& machine = options_.machine;
    return "Raylathe (" + machine.processor + ", " + std::to_string(machine.lanes) + "-wide)";
  }

  uint32_t subgroupSize() const override { return abi::kSubgroupSize; }
  std::optional<DiscreteInfo> discrete() const override { return std::nullopt; }
  WorkerPool& workers() override { return workers_; }
  Transfers& transfers() override { return transfers_; }
  Structures& structures() override { return *structures_; }
  Drawing* drawing() override { return drawing_.get(); }

  Result<std::unique_ptr<Memory>> allocate(uint64_t size, MemoryKind) override {
    if (size > SIZE_MAX - abi::kReadAhead)
      return makeError(ErrorKind::OutOfMemory, "cannot allocate ", size, " bytes");
    return std::make_unique<HostMemory>(RL_TRY(Pages::map(size + abi::kReadAhead, size >= kHugePageSize)),
                                        size, checks() ? debugging : nullptr);
  }

  bool inlinesCallees() const override { return !checks() && !inspect().keepsShadersApart(); }

  Result<std::string> compile(llvm::Module& module, const RootSignature& root) override {
    ShaderLayout layout = RL_TRY(lowerToBatches(module, root, options_));
    return serialise(layout, RL_TRY(generateCode(module, options_.machine, CodeFormat::Object)));
  }

  // Names every option, so that a new one does not compile until it has been considered here.
  std::string compilerSettings() const override {
    const auto& [machine, checksEachPass, report, beforeSplit] = options_;
    return serialise(machine, checksEachPass, checks(), inspect().pixel.has_value(), inspect().servesDebugger,
                     inspect().servesDebugger ? inspect().pixel : std::nullopt);
  }

  Result<std::shared_ptr<const CompiledShader>> load(std::string_view binary) override {
    auto shader = std::make_shared<Shader>();
    std::string object;
    if (!deserialise(binary, shader->layout, object)) return invalidInput("a shader's binary is malformed");
    Audience audience{.debugger = inspect().servesDebugger};
    if (inspect().writesPerfMap) audience.nameForPerf = shader->layout.title();
    LoadedCode code = RL_TRY(jit_.load(object, shader->layout.functions, audience));
    shader->functions = std::move(code.functions);
    shader->code = std::move(code.owner);
    if (shader->layout.callsHost || checks() || inspect().profiles || inspect().shuffleSeed)
      shader->debugging = debugging;
    if (checks()) {
      debugging->addNanOrigins(shader->layout.nanOrigins);
      shader->fingerprint = std::hash<std::string_view>()(binary);
    }
    return shader;
  }

  Result<std::unique_ptr<Pipeline>> link(std::span<const ShaderGroup> groups) override {
    return std::make_unique<Program>(groups);
  }

  Status launch(const Pipeline& pipeline, const Launch& launch) override {
    RL_TRY(scheduler_.launch(static_cast<const Program&>(pipeline),
                             checks() ? debug::withLiveTables(*debugging, launch) : launch));
    return finish();
  }

  Status finish() override {
    debugging->publish();
    return {};
  }

 private:
  const InspectSettings& inspect() const { return debugging->settings().inspect; }
  bool checks() const { return debugging->settings().checks; }

  CompileOptions options_;
  Jit jit_;
  WorkerPool workers_;
  Scheduler scheduler_;
  HostTransfers transfers_;
  std::unique_ptr<Structures> structures_ = createStructures(workers_);
  std::unique_ptr<Drawing> drawing_ = raster::createDrawing(workers_, options_.machine.instructionSet);
};

}  // namespace

Result<std::unique_ptr<Device>> createDevice(const CompileOptions& options, unsigned threads,
                                             const debug::Settings& debugging) {
  return std::make_unique<CpuDevice>(options, threads, debugging);
}

}  // namespace rl::cpu
