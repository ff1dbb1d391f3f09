#include "cuda/launch/launcher.h"

#include <algorithm>
#include <cstring>

#include "cuda/launch/gpu_pipeline.h"
#include "cuda/launch/tiling.h"
#include "cuda/scheduler/gather.h"
#include "support/align.h"

namespace rl::cuda {
namespace {

// Fewer blocks run if their stacks would take more.
constexpr uint64_t kMostStackMemory = 1ull << 30;

struct Scratch {
  alignas(256) std::byte zeroPage[abi::kSparePageSize + abi::kReadAhead];
  alignas(256) std::byte discardPage[abi::kSparePageSize + abi::kReadAhead];
  alignas(256) LaunchCounters counters;
};

class GpuLauncher : public Launcher {
 public:
  GpuLauncher(const Gpu& gpu, PrintSink print, bool checksEachPass, Allocation scratch, Allocation report)
      : gpu_(gpu),
        printer_(gpu, std::move(print)),
        checksEachPass_(checksEachPass),
        scratch_(std::move(scratch)),
        report_(std::move(report)) {
    new (report_.host()) FaultReport{};
  }

  Result<std::shared_ptr<const CompiledShader>> compile(llvm::Module& module,
                                                        const RootSignature& root) const override {
    return RL_TRY(compileShader(module, root, {.checksEachPass = checksEachPass_}));
  }

  Result<std::unique_ptr<Pipeline>> link(std::span<const ShaderGroup> groups) const override {
    auto pipeline = std::make_unique<GpuPipeline>(gpu_, groups, checksEachPass_);
    // Without a first shader it can only be a library.
    if (pipeline->program().canStart()) RL_TRY(pipeline->kernelFor(0));
    return pipeline;
  }

  Status launch(const Pipeline& pipeline, const Launch& launch) override {
    if (std::ranges::count(partOf(launch).size, 0u)) return {};
    return launchKernel(static_cast<const GpuPipeline&>(pipeline), launch);
  }

  Status finish() override {
    RL_TRY(gpu_.synchronise());
    std::scoped_lock lock(mutex_);
    auto& report = *reinterpret_cast<FaultReport*>(report_.host());
    if (report.fault.kind == abi::Fault::Kind::None) return {};
    // It may come from another thread's launch, which is still writing it.
    RL_TRY(gpu_.fillWords(counters() + offsetof(LaunchCounters, hasFault), 0, 1));
    RL_TRY(gpu_.synchronise());
    FaultReport taken = std::exchange(report, {});
    return explain(taken.fault, taken.globals);
  }

 private:
  uint64_t counters() const { return scratch_.address() + offsetof(Scratch, counters); }

  Result<Parameters> parametersOf(const Program& program, const Launch& launch) const {
    Parameters parameters{
        .tiling = RL_TRY(tilingOf(program, launch)), .counters = counters(), .report = report_.address()};
    parameters.globals = globalsOf(launch, RL_TRY(program.frames().stackSizeOf(launch)));
    parameters.globals.zeroPage = scratch_.address() + offsetof(Scratch, zeroPage);
    parameters.globals.discardPage = scratch_.address() + offsetof(Scratch, discardPage);
    for (unsigned stage = 0; stage < kStageCount; ++stage)
      parameters.tables[stage] = abi::RecordTable(abi::tableOf(parameters.globals, Stage(stage)));
    return parameters;
  }

  Status provideStacks(const Program& program, Grid& grid, Parameters& parameters) {
    parameters.stackStride = program.stackNeed(parameters.globals.stackSize);
    grid.blocks[0] = std::clamp<uint64_t>(kMostStackMemory / (parameters.stackStride * grid.threads[0]), 1,
                                          grid.blocks[0]);
    uint64_t size = parameters.stackStride * grid.blocks[0] * grid.threads[0];
    if (stacks_.size() < size) stacks_ = RL_TRY(gpu_.allocate(size));
    parameters.stacks = stacks_.address();
    return {};
  }

  Status launchKernel(const GpuPipeline& pipeline, const Launch& launch) {
    const Program& program = pipeline.program();
    Parameters parameters = RL_TRY(parametersOf(program, launch));
    const LoadedKernel& loaded = *RL_TRY(pipeline.kernelFor(parameters.globals.stackSize));
    Grid grid{.blocks = partOf(launch).size,
              .threads = {loaded.shape.plan.blockSize, 1, 1},
              .sharedBytes = loaded.shape.sharedBytes};

    std::scoped_lock lock(mutex_);
    if (program.kind() != KernelKind::Workgroups) {
      grid.blocks = {
          std::min(loaded.residentBlocks, divideUp(parameters.tiling.count, grid.threads[0] / kWarpSize)), 1,
          1};
      if (!loaded.shape.plan.hasLocalStack) RL_TRY(provideStacks(program, grid, parameters));
      // The gathering kernel does this too.
      if (!loaded.gathering) RL_TRY(gpu_.fillWords(counters() + offsetof(LaunchCounters, nextTile), 0, 1));
    }
    parameters.globals.host = RL_TRY(printer_.prepare(program));
    std::vector<std::byte> bytes(
        std::max<size_t>(parameterSizeOf(program), sizeof parameters + launch.rootWords.size_bytes()));
    std::memcpy(bytes.data(), &parameters, sizeof parameters);
    std::ranges::copy(std::as_bytes(launch.rootWords), bytes.begin() + sizeof parameters);
    if (const std::optional<Gathering>& gathering = loaded.gathering) {
      RL_TRY(gpu_.launch(gathering->kernel, {.threads = {kGatherBlockSize, 1, 1}}, bytes.front()));
      RL_TRY(gpu_.copy(gathering->bank, gathering->gathered, gathering->bytes));
    }
    RL_TRY(gpu_.launch(loaded.kernel, grid, bytes.front()));
    return parameters.globals.host ? printer_.print(program) : Status();
  }

  const Gpu& gpu_;
  Printer printer_;
  bool checksEachPass_;
  std::mutex mutex_;  // keeps a launch and its preparation together in the stream
  Allocation scratch_;
  Allocation report_;  // mapped
  Allocation stacks_;
};

}  // namespace

Result<std::unique_ptr<Launcher>> Launcher::create(const Gpu& gpu, PrintSink print, bool checksEachPass) {
  Allocation scratch = RL_TRY(gpu.allocate(sizeof(Scratch)));
  RL_TRY(gpu.fillBytes(scratch.address(), 0, scratch.size()));
  Allocation report = RL_TRY(gpu.allocateMapped(sizeof(FaultReport)));
  return std::make_unique<GpuLauncher>(gpu, std::move(print), checksEachPass, std::move(scratch),
                                       std::move(report));
}

}  // namespace rl::cuda
