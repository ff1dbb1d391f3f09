#include "raster/crew.h"

#include <atomic>

#include "raster/geometry.h"
#include "raster/painter.h"

namespace rl::raster {
namespace {

// Fewer are shaded sooner than another thread wakes.
constexpr size_t kVerticesForAThread = 2048;

size_t verticesOf(const Job& job) { return size_t{job.stretch.end - job.stretch.begin} * job.instances; }

}  // namespace

struct Crew::Member {
  Member(const Kernels& kernels, cpu::Traverser traverse)
      : runner(traverse), geometry(kernels, runner, arena), painter(kernels, runner) {}

  cpu::StageRunner runner;
  Arena arena;
  Binner binner;
  Geometry geometry;
  Painter painter;
};

Crew::Crew(WorkerPool& workers, const Kernels& kernels, cpu::Traverser traverse)
    : workers_(workers), kernels_(kernels), traverse_(traverse), members_(workers.threads()) {}

Crew::~Crew() = default;

size_t Crew::memoryFor(const Job& job) {
  auto runsIn = [](const Box& box) {
    return isEmpty(box) ? 0 : sizeOf(tilesOf(box)) * (sizeof(Run) + sizeof(void*));
  };
  if (job.clear) return sizeof(PreparedClear) + runsIn(job.clear->box());
  const VertexPlan& plan = job.draw->vertices;
  size_t primitives = size_t{plan.indices.primitivesIn(job.stretch.end - job.stretch.begin)} * job.instances;
  return sizeof(PreparedDraw) + runsIn(job.draw->shapes.setup.scissor) + primitives * sizeof(Primitive) +
         verticesOf(job) * Geometry::recordSizeOf(plan) * sizeof(uint32_t);
}

Status Crew::run(std::span<Job> jobs, const TileGrid& grid) {
  for (const std::unique_ptr<Member>& member : members_)
    if (member) member->arena.reset();
  size_t vertices = 0;
  for (const Job& job : jobs) vertices += verticesOf(job);
  RL_TRY(share(jobs.size(), 1 + vertices / kVerticesForAThread, [&](Member& member, size_t i) -> Status {
    Job& job = jobs[i];
    if (job.draw) job.primitives = RL_TRY(member.geometry.process(job));
    job.runs = member.binner.bin(job, grid, member.arena);
    return {};
  }));
  bins_.fill(jobs, grid);
  return share(bins_.size(), bins_.size(), [&](Member& member, size_t i) {
    return member.painter.paint(grid.boxOf(bins_[i].front()->tile), bins_[i]);
  });
}

Status Crew::share(size_t count, size_t threads, const std::function<Status(Member&, size_t)>& work) {
  std::atomic<size_t> next = 0, joined = 0;
  std::atomic_flag hasFailed;
  Status failure;
  workers_.share(std::min({count, threads, members_.size()}), [&] {
    std::unique_ptr<Member>& member = members_[joined++];
    if (!member) member = std::make_unique<Member>(kernels_, traverse_);
    for (size_t i = next++; i < count && !hasFailed.test(); i = next++) {
      Status status = work(*member, i);
      if (!status && !hasFailed.test_and_set()) failure = std::move(status);
    }
  });
  return failure;
}

}  // namespace rl::raster
