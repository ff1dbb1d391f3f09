// Splits large ranges, a level at a time, until every item has a place in a small one.
//
// A GPU does the atomics on one address one after another. So a very large range has several copies of its
// task and its bins, at the indices that follow its own. Each takes a share of the items, and is then added
// to the first.
#pragma once

#include "cuda/structures/kernel/sweep.h"

namespace rl::cuda {

constexpr uint32_t kNoTask = ~0u;
constexpr uint32_t kNumberAxis = kKeyAxes;
constexpr uint32_t kItemsPerCopy = 1024;

inline int32_t flipNegative(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }
inline int32_t toOrdered(float value) { return flipNegative(__builtin_bit_cast(int32_t, value + 0)); }
inline float fromOrdered(int32_t ordered) { return __builtin_bit_cast(float, flipNegative(ordered)); }

inline uint32_t indexOf(const Range& range) { return range.begin / kSmallRange; }
inline uint32_t copiesOf(const Range& range) {
  return __builtin_elementwise_max(range.size / kItemsPerCopy, 1u);
}

// Neighbouring items share a copy, so that a warp reads few lines.
inline uint32_t copyFor(const Range& range, uint32_t item) {
  return indexOf(range) + item / kSmallRange % copiesOf(range);
}

inline Task& taskAt(const Job& job, uint32_t depth, uint32_t index) { return job.tasks[depth % 2][index]; }

inline Bin* binsOf(const Job& job, uint32_t task, uint32_t axis) {
  return job.bins + task * kSmallRange + axis * kBins;
}

inline void openTask(const Job& job, const Range& range) {
  if (range.size <= kSmallRange) return;
  Task empty{range};
  for (uint32_t axis = 0; axis <= kNumberAxis; ++axis) {
    empty.keys.lowest[axis] = INT32_MAX;
    empty.keys.highest[axis] = INT32_MIN;
  }
#pragma nounroll
  for (uint32_t copy = 0; copy < copiesOf(range); ++copy)
    taskAt(job, range.depth, indexOf(range) + copy) = empty;
}

// `placed` counts the items of a small range.
inline void joinRange(Team& team, const Job& job, const Range& range, uint32_t& placed, uint32_t index) {
  if (range.size <= kSmallRange) {
    job.taskOfItem[index] = kNoTask;
    job.places[0][range.begin + addAtomically(placed, 1u)] = placeIn(job, range, index);
    return;
  }
  job.taskOfItem[index] = indexOf(range);
  const bvh::Item item = job.items[index];
  Span<kNumberAxis + 1> keys;
#pragma unroll
  for (uint32_t axis = 0; axis <= kNumberAxis; ++axis)
    keys.lowest[axis] = keys.highest[axis] =
        axis == kNumberAxis ? bvh::numberOf(item) : toOrdered(item.key()[axis]);
  widenAtomically(taskAt(job, range.depth, copyFor(range, index)).keys, keys);
  team.askForMore();
}

// Then the first axis has two bins, for the halves of the span of numbers, and the others have one.
inline bool splitsByNumber(const Task& task) {
  const auto& [lowest, highest] = task.keys;
  bool coincide = true;
  for (uint32_t axis = 0; axis < kKeyAxes; ++axis) coincide &= lowest[axis] == highest[axis];
  return coincide || mustHalve(task.range.depth, highest[kNumberAxis] - lowest[kNumberAxis]);
}

inline uint32_t binOf(const Task& task, const bvh::Item& item, uint32_t axis) {
  const auto& [lowest, highest] = task.keys;
  if (splitsByNumber(task))
    return axis == 0 && int32_t(bvh::numberOf(item)) > (lowest[kNumberAxis] + highest[kNumberAxis]) / 2;
  float start = fromOrdered(lowest[axis]), extent = fromOrdered(highest[axis]) - start;
  if (extent == 0) return 0;
  return __builtin_elementwise_min(uint32_t((item.key()[axis] - start) / extent * kBins), kBins - 1);
}

inline Bin binWith(const bvh::Box& box, uint32_t count) {
  auto [lower, upper] = box;
  return {{{toOrdered(lower.x), toOrdered(lower.y), toOrdered(lower.z)},
           {toOrdered(upper.x), toOrdered(upper.y), toOrdered(upper.z)}},
          count};
}

inline void addAtomically(Bin& sum, const Bin& part) {
  widenAtomically(sum.bounds, part.bounds);
  addAtomically(sum.count, part.count);
}

inline void addToBins(const Job& job, uint32_t index, uint32_t depth) {
  if (job.taskOfItem[index] == kNoTask) return;
  const Task task = taskAt(job, depth, job.taskOfItem[index]);
  const bvh::Item item = job.items[index];
  const uint32_t copy = copyFor(task.range, index);
#pragma unroll
  for (uint32_t axis = 0; axis < kKeyAxes; ++axis)
    addAtomically(binsOf(job, copy, axis)[binOf(task, item, axis)], binWith(item.bounds(), 1));
}

inline Side sumOfBins(const Bin* first, const Bin* end) {
  auto corner = [](const int32_t (&c)[3]) {
    return bvh::Float4{fromOrdered(c[0]), fromOrdered(c[1]), fromOrdered(c[2]), 0};
  };
  Side side;
  for (; first != end; ++first) {
    side.bounds.add({corner(first->bounds.lowest), corner(first->bounds.highest)});
    side.count += first->count;
  }
  return side;
}

inline uint64_t splitBeforeBin(const Job& job, uint32_t slot) {
  uint32_t axis = slot % kSmallRange / kBins, bin = slot % kBins;
  const Bin* bins = binsOf(job, slot / kSmallRange, axis);
  return choiceOf(sumOfBins(bins, bins + bin), sumOfBins(bins + bin, bins + kBins), axis, bin);
}

inline void splitTask(const Job& job, Task& task) {
  uint64_t choice = bestOf(job.choices + indexOf(task.range) * kSmallRange, kSmallRange);
  const Bin* bins = binsOf(job, indexOf(task.range), axisOf(choice));
  task.axis = axisOf(choice);
  task.bin = positionOf(choice);
  task.firstSize = sumOfBins(bins, bins + task.bin).count;
  addFork(job, task.range, task.firstSize);
  openTask(job, sideOf(task.range, task.firstSize, false));
  openTask(job, sideOf(task.range, task.firstSize, true));
}

// One step: `work(job, task, slot, isCopy)` for the slot of each bin of each task at this depth.
template <class Work>
void forEachBin(Team& team, uint32_t depth, const Work& work) {
  team.forEachItem([&](const Job& job, uint32_t slot) {
    Task& task = taskAt(job, depth, slot / kSmallRange);
    if (task.range.depth == depth) work(job, task, slot, indexOf(task.range) != slot / kSmallRange);
  });
}

inline void fillBins(Team& team, uint32_t depth) {
  forEachBin(team, depth, [&](const Job& job, const Task& task, uint32_t slot, bool isCopy) {
    job.bins[slot] = binWith({}, 0);
    if (isCopy && slot % kSmallRange == 0)
      widenAtomically(taskAt(job, depth, indexOf(task.range)).keys, task.keys);
  });
  team.forEachItem([&](const Job& job, uint32_t index) { addToBins(job, index, depth); });
  forEachBin(team, depth, [](const Job& job, const Task& task, uint32_t slot, bool isCopy) {
    if (!isCopy) return;
    const Bin bin = job.bins[slot];
    if (bin.count != 0) addAtomically(binsOf(job, indexOf(task.range), 0)[slot % kSmallRange], bin);
  });
}

inline void splitLevel(Team& team, uint32_t depth) {
  fillBins(team, depth);
  forEachBin(team, depth, [](const Job& job, const Task&, uint32_t slot, bool isCopy) {
    if (!isCopy) job.choices[slot] = splitBeforeBin(job, slot);
  });
  forEachBin(team, depth, [](const Job& job, Task& task, uint32_t slot, bool isCopy) {
    if (!isCopy && slot % kSmallRange == 0) splitTask(job, task);
  });
  team.forEachItem([&](const Job& job, uint32_t index) {
    if (job.taskOfItem[index] == kNoTask) return;
    Task& task = taskAt(job, depth, job.taskOfItem[index]);
    bool second = binOf(task, job.items[index], task.axis) >= task.bin;
    joinRange(team, job, sideOf(task.range, task.firstSize, second), task.placed[second], index);
  });
}

inline void splitLargeRanges(Team& team) {
  auto whole = [](const Job& job) { return Range{.size = job.counters->items}; };
  team.forEachItem([](const Job& job, uint32_t slot) {
    if (slot % kSmallRange != 0) return;
    for (Task* tasks : job.tasks) tasks[slot / kSmallRange] = {.range = {.depth = kNoTask}};
  });
  team.forEachJob([&](const Job& job) { openTask(job, whole(job)); });
  team.forEachItem([&](const Job& job, uint32_t index) {
    joinRange(team, job, whole(job), job.tasks[0]->placed[0], index);
  });
  for (uint32_t depth = 0; team.wantsMore(); ++depth) splitLevel(team, depth);
}

}  // namespace rl::cuda
