// The first steps: headers, instance records, and an item for each active primitive or pair of triangles.
#pragma once

#include "bvh/instances.h"
#include "bvh/pairs.h"
#include "cuda/structures/kernel/blocks.h"
#include "cuda/structures/kernel/team.h"

namespace rl::cuda {

inline bool isTop(const Job& job) { return job.leafKind == abi::kChildInstance; }

inline void startBuild(const Job& job) {
  uint32_t root = abi::gpu::recordOffset(isTop(job) ? job.primitiveCount : 0) / abi::gpu::kBlockSize;
  __builtin_memset(job.structure, 0, sizeof(abi::gpu::Header));
  abi::gpu::Header& header = *job.structure;
  header.leafKind = job.leafKind;
  header.primitiveCount = job.primitiveCount;
  header.geometryCount = job.sourceCount;
  header.levels[0] = root;
  header.levels[1] = job.counters->blocks = root + 1;
  job.forks[0].children[0] = kNoBranch;
}

inline Fault checkUpdate(const Job& job) {
  const abi::gpu::Header& original = *job.original;
  if (original.leafKind != job.leafKind || original.primitiveCount != job.primitiveCount ||
      original.geometryCount != job.sourceCount)
    return Fault::MismatchedUpdate;
  return sizeOf(original) > job.storageSize ? Fault::SmallDestination : Fault::None;
}

inline void copyOriginal(const Job& job, uint32_t slot) {
  if (!job.original || job.original == job.structure) return;
  uint32_t count = sizeOf(*job.original) / abi::gpu::kBlockSize;
  for (uint32_t block = slot; block < count; block += job.slotCount)
    blockAt<abi::gpu::Node>(*job.structure, block) = nodeAt(*job.original, block);
}

// Goes by the root's grandchildren.
inline bvh::Box boundsInWorld(const abi::InstanceRecord& record) {
  const auto& bottom = *reinterpret_cast<const abi::gpu::Header*>(record.bottom);
  bvh::Box whole{bvh::loadXyz(bottom.lower), bvh::loadXyz(bottom.upper)};
  return bvh::Placement(record.info.objectToWorld).boundsInWorld(whole, [&](const auto& add) {
    auto addChild = [&](const abi::gpu::Node& node, uint32_t slot) {
      bvh::Box box = boundsOf(node, slot);
      box = {bvh::max(box.lower, whole.lower), bvh::min(box.upper, whole.upper)};
      if (!box.isEmpty()) add(box);
    };
    const abi::gpu::Node& root = nodeAt(bottom, bottom.levels[0]);
    forEachChild(root, [&](uint32_t slot, uint32_t block) {
      if (isLeaf(bottom, block)) return addChild(root, slot);
      const abi::gpu::Node& node = nodeAt(bottom, block);
      forEachChild(node, [&](uint32_t below, uint32_t) { addChild(node, below); });
    });
  });
}

inline void describeInstance(const Job& job, uint32_t index) {
  if (!isTop(job) || index >= job.primitiveCount) return;
  const Source& source = job.sources[0];
  abi::InstanceRecord record;
  bool visible =
      bvh::describe(bvh::instanceAt(source.instances, source.arrayOfPointers, index), index, record);
  // A third level would overflow the rays' stacks.
  if (visible && reinterpret_cast<const abi::gpu::Header*>(record.bottom)->leafKind == abi::kChildInstance) {
    visible = false;
    record.mask = 0;
  }
  recordOf(*job.structure, index) = record;
  job.instanceBounds[index] = visible ? boundsInWorld(record) : bvh::Box();
}

// Calls `add(item)` for the primitives of a source from `first` to `end`.
template <class Add>
void readItems(const Job& job, const Source& source, uint32_t first, uint32_t end, const Add& add) {
  if (job.leafKind == abi::kChildTriangles) {
    bvh::Triangle run[kRunLength];
    for (uint32_t i = first; i < end; ++i)
      run[i - first] = bvh::triangleAt(source.triangles, i, job.buildFlags);
    return bvh::pairUp(run, end - first, source.firstNumber + first, add);
  }
  for (uint32_t i = first; i < end; ++i) {
    bvh::Box box = isTop(job) ? job.instanceBounds[i] : bvh::boxAt(source.boxes, i);
    // An invisible instance with a reference stays in the tree, because an update may reveal it.
    if (isTop(job) ? recordOf(*job.structure, i).bottom : bvh::isActive(box))
      add(bvh::Item(box, source.firstNumber + i));
  }
}

// The order of items varies from run to run. The tree does not depend on it.
inline void gatherRun(const Job& job, uint32_t run) {
  if (job.original || run >= job.runCount) return;
  const Source& source = lastUpTo(job.sources, job.sourceCount, &Source::firstRun, run);
  uint32_t first = (run - source.firstRun) * kRunLength;
  readItems(job, source, first, __builtin_elementwise_min(first + kRunLength, source.count),
            [&](const bvh::Item& item) { job.items[addAtomically(job.counters->items, 1u)] = item; });
}

}  // namespace rl::cuda
