#include "cuda/structures/batch.h"

#include <algorithm>
#include <vector>

#include "bvh/checks.h"
#include "support/align.h"

namespace rl::cuda {
namespace {

// A node has at least two children, but for the root.
size_t mostBlocks(size_t primitives) { return 2 * primitives + 1; }

// Hands out consecutive arrays.
struct Carver {
  template <class T>
  void take(T*& array, size_t count) {
    array = reinterpret_cast<T*>(next);
    next += alignUp(count * sizeof(T), alignof(Fork));
  }

  uint64_t next;
};

size_t slotsFor(size_t primitives) { return alignUp(std::max<size_t>(primitives, 1), kSmallRange); }

// Points the job's arrays into scratch memory at `address`.
bvh::Sizes layOut(const bvh::Contents& contents, uint64_t address, Job& job) {
  size_t slots = slotsFor(contents.count), instances = contents.isTop() ? contents.count : 0;
  Carver refit{address};
  refit.take(job.counters, 1);
  refit.take(job.instanceBounds, instances);
  Carver build = refit;
  refit.take(job.blockBounds, mostBlocks(contents.count));
  build.take(job.items, slots);
  build.take(job.taskOfItem, slots);
  for (Task*& tasks : job.tasks) build.take(tasks, slots / kSmallRange);
  for (Place*& places : job.places) build.take(places, slots);
  build.take(job.choices, slots);
  build.take(job.bins, slots);
  build.take(job.forks, slots);
  return {abi::gpu::recordOffset(instances) + mostBlocks(contents.count) * abi::gpu::kBlockSize,
          std::max(build.next, refit.next) - address, refit.next - address};
}

Result<Source> sourceOf(const bvh::Geometry& geometry) {
  if (geometry.micromap) return unsupported("a GPU has no opacity micromaps");
  Source source{.count = geometry.count, .flags = geometry.flags};
  if (const auto* triangles = std::get_if<bvh::Triangles>(&geometry.data)) source.triangles = *triangles;
  if (const auto* boxes = std::get_if<bvh::Boxes>(&geometry.data)) source.boxes = *boxes;
  if (const auto* instances = std::get_if<bvh::Instances>(&geometry.data)) {
    if (instances->resolve) return unsupported("a GPU's instances must name bottom levels by address");
    source.instances = instances->data;
    source.arrayOfPointers = instances->arrayOfPointers;
  }
  return source;
}

class BatchWriter {
 public:
  Status add(const StructureBuild& build) {
    RL_TRY(bvh::checkInput(build.input));
    bvh::Contents contents(build.input);
    if (slots_ + slotsFor(contents.count) > UINT32_MAX)
      return unsupported("the builds of one command have more than ", UINT32_MAX, " primitives");
    Job job{.structure = reinterpret_cast<abi::gpu::Header*>(build.destination.address),
            .storageSize = build.destination.size,
            .original = reinterpret_cast<const abi::gpu::Header*>(build.source),
            .leafKind = contents.leafKind,
            .buildFlags = build.input.flags,
            .firstSlot = uint32_t(slots_),
            .slotCount = uint32_t(slotsFor(contents.count))};
    if (build.scratch.address % alignof(Fork) != 0)
      return invalidInput("an acceleration structure's scratch memory is not aligned");
    bvh::Sizes sizes = layOut(contents, build.scratch.address, job);
    RL_TRY(bvh::checkStorage(build.destination.address, build.destination.size,
                             build.source ? 0 : sizes.storage));
    RL_TRY(bvh::checkScratch(build.scratch.size, build.source ? sizes.updateScratch : sizes.buildScratch));
    for (const bvh::Geometry& geometry : build.input.geometries) {
      Source& source = sources_.emplace_back(RL_TRY(sourceOf(geometry)));
      source.firstNumber = job.primitiveCount;
      source.firstRun = job.runCount;
      job.primitiveCount += geometry.count;
      job.runCount += divideUp(geometry.count, kRunLength);
      ++job.sourceCount;
    }
    slots_ += job.slotCount;
    jobs_.push_back(job);
    return {};
  }

  // The control block comes first, then the jobs, then their sources.
  Result<Batch> send(Machine& machine) {
    size_t jobsAt = sizeof(Control), sourcesAt = jobsAt + jobs_.size() * sizeof(Job);
    std::vector<std::byte> bytes(sourcesAt + sources_.size() * sizeof(Source));
    uint64_t address = RL_TRY(machine.stagingMemory(bytes.size())), nextSource = address + sourcesAt;
    for (Job& job : jobs_) {
      job.sources = reinterpret_cast<const Source*>(nextSource);
      nextSource += job.sourceCount * sizeof(Source);
    }
    std::ranges::copy(std::as_bytes(std::span(jobs_)), bytes.data() + jobsAt);
    std::ranges::copy(std::as_bytes(std::span(sources_)), bytes.data() + sourcesAt);
    RL_TRY(machine.upload(address, bytes));
    return Batch{reinterpret_cast<const Job*>(address + jobsAt), uint32_t(jobs_.size()), uint32_t(slots_),
                 reinterpret_cast<Control*>(address)};
  }

 private:
  std::vector<Job> jobs_;
  std::vector<Source> sources_;
  uint64_t slots_ = 0;
};

}  // namespace

bvh::Sizes sizesOf(const bvh::BuildInput& input) {
  Job unused;
  return layOut(bvh::Contents(input), 0, unused);
}

Status runBuilds(Machine& machine, std::span<const StructureBuild> builds) {
  if (builds.empty()) return {};
  BatchWriter writer;
  for (const StructureBuild& build : builds) RL_TRY(writer.add(build));
  Batch batch = RL_TRY(writer.send(machine));
  RL_TRY(machine.run(batch));
  if (std::ranges::none_of(builds, &StructureBuild::source)) return {};
  Fault fault = RL_TRY(machine.read<Control>(reinterpret_cast<uint64_t>(batch.control))).fault;
  if (fault == Fault::MismatchedUpdate) return bvh::mismatchedUpdate();
  if (fault == Fault::SmallDestination)
    return invalidInput("an update's destination is smaller than its source");
  return {};
}

}  // namespace rl::cuda
