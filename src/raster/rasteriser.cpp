#include "raster/rasteriser.h"

#include <bit>

#include "raster/checks.h"
#include "raster/crew.h"
#include "support/spares.h"

namespace rl::raster {
namespace {

const Kernels& kernelsFor([[maybe_unused]] cpu::InstructionSet set) {
#ifdef __x86_64__
  if (set != cpu::InstructionSet::Baseline) return avx2::kKernels;
#endif
  return baseline::kKernels;
}

class Rasteriser : public Drawing {
 public:
  Rasteriser(WorkerPool& workers, cpu::InstructionSet set) : workers_(workers), set_(set) {}

  Result<std::unique_ptr<draw::Pass>> beginPass(const draw::Targets& targets) override;

  // A pass runs its jobs once they would take this many bytes.
  size_t budget() const { return (size_t{6} + 2 * workers_.threads()) << 20; }

  Status run(std::span<Job> jobs, const TileGrid& grid) {
    std::unique_ptr<Crew> crew = borrowCrew();
    Status status = crew->run(jobs, grid);
    idleCrews_.put(std::move(crew));
    return status;
  }

 private:
  std::unique_ptr<Crew> borrowCrew() {
    if (std::optional<std::unique_ptr<Crew>> idle = idleCrews_.take()) return std::move(*idle);
    return std::make_unique<Crew>(workers_, kernelsFor(set_), cpu::traverserFor(set_));
  }

  WorkerPool& workers_;
  cpu::InstructionSet set_;
  Spares<std::unique_ptr<Crew>> idleCrews_;
};

class DeferredPass : public draw::Pass {
 public:
  DeferredPass(Rasteriser& rasteriser, const draw::Targets& targets)
      : rasteriser_(rasteriser), targets_(targets), grid_(boxOf(targets.area)) {}

  Status draw(const draw::State& state, const draw::Draw& draw) override {
    RL_TRY(check(targets_, state, draw));
    if (draw.count == 0 || draw.instances == 0) return {};
    auto prepared = std::make_shared<const PreparedDraw>(targets_, state, draw);
    if (!prepared->isRasterised && !prepared->counters && !prepared->vertices.shader.use().hasSideEffects)
      return {};
    // A job takes as many whole instances as fit, or a stretch of one.
    uint32_t together = std::max(kStretchLength / draw.count, 1u);
    for (uint32_t views = std::max(targets_.viewMask, 1u); views != 0; views &= views - 1)
      for (uint64_t done = 0; done < draw.instances; done += together)
        RL_TRY(addInstances(prepared, draw.firstInstance + done,
                            std::min<uint64_t>(together, draw.instances - done), std::countr_zero(views)));
    return {};
  }

  Status clear(const draw::Clear& clear) override {
    auto prepared = std::make_unique<const PreparedClear>(targets_, clear);
    return isEmpty(prepared->box()) ? Status{} : add({.clear = std::move(prepared)});
  }

  Status flush() override {
    if (jobs_.empty()) return {};
    Status status = rasteriser_.run(jobs_, grid_);
    jobs_.clear();
    memory_ = 0;
    return status;
  }

 private:
  Status addInstances(const std::shared_ptr<const PreparedDraw>& draw, uint32_t first, uint32_t count,
                      uint32_t view) {
    const IndexStream& indices = draw->vertices.indices;
    for (Stretch stretch; stretch.end < indices.size();) {
      stretch = indices.after(stretch);
      RL_TRY(
          add({.draw = draw, .stretch = stretch, .firstInstance = first, .instances = count, .view = view}));
    }
    return {};
  }

  Status add(Job job) {
    memory_ += Crew::memoryFor(job);
    jobs_.push_back(std::move(job));
    return memory_ < rasteriser_.budget() ? Status{} : flush();
  }

  Rasteriser& rasteriser_;
  draw::Targets targets_;
  TileGrid grid_;
  std::vector<Job> jobs_;
  size_t memory_ = 0;
};

Result<std::unique_ptr<draw::Pass>> Rasteriser::beginPass(const draw::Targets& targets) {
  RL_TRY(check(targets));
  return std::make_unique<DeferredPass>(*this, targets);
}

}  // namespace

std::unique_ptr<Drawing> createDrawing(WorkerPool& workers, cpu::InstructionSet set) {
  return std::make_unique<Rasteriser>(workers, set);
}

}  // namespace rl::raster
