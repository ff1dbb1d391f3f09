#include "cpu/scheduler/stage_runner.h"

#include "cpu/scheduler/worker.h"
#include "support/shortage.h"

namespace rl::cpu {
namespace {

// A thread's memory starts with a page of zeros and a page for lost writes.
constexpr size_t kSpareRoom = 2 * abi::kSparePageSize, kWorkStart = 2 * kSpareRoom;
static_assert(kSpareRoom >= abi::kSparePageSize + std::max(abi::kReadAhead, abi::kScratchBeforeMemory));

}  // namespace

struct BoundShader::State {
  std::shared_ptr<const Shader> shader;
  // The pushed words from last to first, and then the root words.
  std::vector<uint32_t> words;
  std::optional<Program> program;  // unless the shader runs in lockstep

  std::span<const uint32_t> pushed() const { return {words.data(), shader->layout.pushed.size()}; }
  std::span<const uint32_t> rootWords() const { return std::span(words).subspan(pushed().size()); }
};

const StageUse& stageUseOf(const CompiledShader& shader) {
  return static_cast<const Shader&>(shader).layout.use;
}

BoundShader::BoundShader(std::shared_ptr<const CompiledShader> shader, std::span<const uint32_t> rootWords) {
  auto state = std::make_shared<State>(std::static_pointer_cast<const Shader>(std::move(shader)));
  const ShaderLayout& layout = state->shader->layout;
  state->words.resize(layout.pushed.size() + rootWords.size());
  uint32_t* root = state->words.data() + layout.pushed.size();
  std::ranges::copy(rootWords, root);
  if (layout.runsInLockstep)
    for (size_t i = 0; i < layout.pushed.size(); ++i) *(root - 1 - i) = abi::gather(layout.pushed[i], root);
  else
    state->program.emplace(std::array{ShaderGroup{.main = state->shader}});
  state_ = std::move(state);
}

const StageUse& BoundShader::use() const { return state_->shader->layout.use; }

bool BoundShader::tracesRays() const { return state_->shader->layout.stopsFor(abi::Action::Traverse); }

class StageRunner::Thread {
 public:
  explicit Thread(Traverser traverse) : traverse_(traverse) {}

  Status run(const std::shared_ptr<const BoundShader::State>& shader, void* block, uint32_t invocations) {
    if (invocations == 0) return {};
    const BoundShader::State& bound = *shader;
    if (bound.program) return runWithStops(shader, block, invocations);
    debug::Profile* profile = profileOf(bound.shader->debugging.get());
    if (!profile) return runInLockstep(bound, block, invocations);
    const auto start = Meter::Clock::now();
    RL_TRY(runInLockstep(bound, block, invocations));
    noteLockstep(*profile, bound.shader->layout, 1, invocations, Meter::Clock::now() - start);
    return {};
  }

 private:
  // Runs the blocks of one draw's shader, each as a dispatch of one workgroup.
  struct Stream {
    Stream(std::shared_ptr<const BoundShader::State> shader, const WorkerPlan& plan, const Thread& thread)
        : bound(std::move(shader)),
          launch{.program = *bound->program,
                 .globals = globalsOf({}, bound->shader->layout.frameSize),
                 .rootWords = bound->rootWords(),
                 .traverse = thread.traverse_,
                 .plan = plan,
                 .supply = Supply({1, 1, 1}, {1, 1, 1}, {}, 1),
                 .end = {abi::kBlockInvocations, 1, 1}},
          globals(launch, thread.discardPage()),
          worker(launch, globals, thread.work()) {}

    std::shared_ptr<const BoundShader::State> bound;
    LaunchState launch;
    ShaderGlobals globals;
    Worker worker;
  };

  Status reserve(size_t size) {
    if (memory_.size() >= kWorkStart + size) return {};
    stream_.reset();
    memory_ = RL_TRY(untilAllocated([&] { return mapWorkerMemory(kWorkStart + size); }));
    return {};
  }

  std::byte* discardPage() const { return memory_.data() + kSpareRoom; }
  std::byte* work() const { return memory_.data() + kWorkStart; }

  // The same as ShaderGlobals gives, without gathering again for each block.
  abi::DispatchGlobals* placeGlobals(const BoundShader::State& bound) {
    const std::span<const uint32_t> pushed = bound.pushed(), root = bound.rootWords();
    const size_t before = alignUp(pushed.size_bytes(), alignof(abi::DispatchGlobals));
    const size_t size = before + sizeof(abi::DispatchGlobals) + root.size_bytes() + abi::kReadAhead;
    if (globals_.size() < size) globals_.resize(size);
    auto* globals = new (globals_.data() + before)
        abi::DispatchGlobals{.zeroPage = uint64_t(memory_.data()), .discardPage = uint64_t(discardPage())};
    std::ranges::copy_backward(pushed, reinterpret_cast<uint32_t*>(globals));
    std::ranges::copy(root, reinterpret_cast<uint32_t*>(globals + 1));
    return globals;
  }

  Status runInLockstep(const BoundShader::State& bound, void* block, uint32_t invocations) {
    const ShaderLayout& layout = bound.shader->layout;
    const uint32_t lanes = layout.lanes;
    RL_TRY(reserve(size_t{lanes} * layout.frameSize + abi::kReadAhead));
    abi::DispatchGlobals* globals = placeGlobals(bound);
    std::optional<debug::Watcher> watcher;
    if (bound.shader->debugging)
      globals->host = watcher.emplace(*bound.shader->debugging, *globals).address();
    const abi::BatchFunction function = bound.shader->functions[layout.sites[0].function];
    for (uint32_t lane = 0; lane < abi::kMaxLanes; ++lane) batch_.frames[lane] = lane * layout.frameSize;
    abi::Workgroup workgroup{.memory = uint64_t(block)};
    debug::runWatched(watcher ? &*watcher : nullptr, [&] {
      for (uint32_t first = 0; first < invocations; first += lanes) {
        workgroup.firstIndex = first;
        batch_.activeLanes = (1u << std::min(lanes, invocations - first)) - 1;
        function(globals, &workgroup, work(), &batch_);
      }
    });
    return {};
  }

  Status runWithStops(const std::shared_ptr<const BoundShader::State>& bound, void* block,
                      uint32_t invocations) {
    if (!stream_ || stream_->bound != bound) {
      const WorkerPlan plan = planWorkers(*bound->program, bound->shader->layout.frameSize);
      RL_TRY(reserve(plan.memorySize()));
      stream_.emplace(bound, plan, *this);
    }
    stream_->launch.supply.restart({invocations, 1, 1});
    stream_->launch.block.memory = uint64_t(block);
    Status status = stream_->worker.run();
    // What debugging has seen is handed in at the end of a launch.
    if (!status || bound->shader->debugging) stream_.reset();
    return status;
  }

  Traverser traverse_;
  Pages memory_;
  std::vector<std::byte> globals_;
  abi::Batch batch_{};
  std::optional<Stream> stream_;  // the latest
};

StageRunner::StageRunner(Traverser traverse) : thread_(std::make_unique<Thread>(traverse)) {}
StageRunner::StageRunner(StageRunner&&) noexcept = default;
StageRunner::~StageRunner() = default;

Status StageRunner::run(const BoundShader& shader, abi::VertexBlock& block) {
  return thread_->run(shader.state_, &block, block.count);
}

Status StageRunner::run(const BoundShader& shader, abi::FragmentBlock& block) {
  for (uint32_t sample = 0; auto& [x, y] : block.offsets) {
    x = block.isPerSample ? abi::kSampleX[sample] : 0.5f;
    y = block.isPerSample ? abi::kSampleY[sample] : 0.5f;
    ++sample;
  }
  return thread_->run(shader.state_, &block, block.count * abi::kBatchLanes);
}

}  // namespace rl::cpu
