// Splits large ranges, a level at a time, until every item has a place in a small one.
#pragma once

#include "cuda/structures/kernel/sweep.h"

namespace rl::cuda {

constexpr uint32_t kNoTask = ~0u;
constexpr uint32_t kNumberAxis = kKeyAxes;

// Integers in the order of the floats, for atomic minima and maxima.
inline int32_t flipNegative(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }
inline int32_t toOrdered(float value) { return flipNegative(__builtin_bit_cast(int32_t, value + 0)); }
inline float fromOrdered(int32_t ordered) { return __builtin_bit_cast(float, flipNegative(ordered)); }

inline Task& taskFor(const Job& job, const Range& range) {
  return job.tasks[range.depth % 2][range.begin / kSmallRange];
}

// The task that owns a slot and its bin at this depth, if there is one.
inline Task* taskAt(const Job& job, uint32_t slot, uint32_t depth) {
  Task& task = job.tasks[depth % 2][slot / kSmallRange];
  return task.range.depth == depth ? &task : nullptr;
}

inline void openTask(const Job& job, const Range& range) {
  if (range.size <= kSmallRange) return;
  Task& task = taskFor(job, range);
  task = {range};
  for (uint32_t axis = 0; axis <= kNumberAxis; ++axis)
    task.lowest[axis] = INT32_MAX, task.highest[axis] = INT32_MIN;
}

// `placed` counts the items of a small range.
inline void joinRange(Team& team, const Job& job, const Range& range, uint32_t& placed, uint32_t index) {
  if (range.size <= kSmallRange) {
    job.taskOfItem[index] = kNoTask;
    job.places[0][range.begin + addAtomically(placed, 1u)] = placeIn(job, range, index);
    return;
  }
  job.taskOfItem[index] = range.begin / kSmallRange;
  Task& task = taskFor(job, range);
  const bvh::Item item = job.items[index];
#pragma unroll
  for (uint32_t axis = 0; axis <= kNumberAxis; ++axis) {
    int32_t key = axis == kNumberAxis ? bvh::numberOf(item) : toOrdered(item.key()[axis]);
    lowerAtomically(task.lowest[axis], key);
    raiseAtomically(task.highest[axis], key);
  }
  team.askForMore();
}

// Then the first axis has two bins, for the halves of the span of numbers, and the others have one.
inline bool splitsByNumber(const Task& task) {
  bool coincide = true;
  for (uint32_t axis = 0; axis < kKeyAxes; ++axis) coincide &= task.lowest[axis] == task.highest[axis];
  return coincide || mustHalve(task.range.depth, task.highest[kNumberAxis] - task.lowest[kNumberAxis]);
}

inline uint32_t binOf(const Task& task, const bvh::Item& item, uint32_t axis) {
  if (splitsByNumber(task))
    return axis == 0 &&
           int32_t(bvh::numberOf(item)) > (task.lowest[kNumberAxis] + task.highest[kNumberAxis]) / 2;
  float lowest = fromOrdered(task.lowest[axis]), extent = fromOrdered(task.highest[axis]) - lowest;
  if (extent == 0) return 0;
  return __builtin_elementwise_min(uint32_t((item.key()[axis] - lowest) / extent * kBins), kBins - 1);
}

inline Bin* binsOf(const Job& job, uint32_t task, uint32_t axis) {
  return job.bins + task * kSmallRange + axis * kBins;
}

inline void addToBins(const Job& job, uint32_t index, uint32_t depth) {
  uint32_t taskIndex = job.taskOfItem[index];
  if (taskIndex == kNoTask) return;
  const Task task = job.tasks[depth % 2][taskIndex];
  const bvh::Item item = job.items[index];
#pragma unroll
  for (uint32_t axis = 0; axis < kKeyAxes; ++axis) {
    Bin& bin = binsOf(job, taskIndex, axis)[binOf(task, item, axis)];
    addAtomically(bin.count, 1u);
#pragma unroll
    for (uint32_t i = 0; i < 3; ++i) {
      lowerAtomically(bin.lower[i], toOrdered(item.bounds().lower[i]));
      raiseAtomically(bin.upper[i], toOrdered(item.bounds().upper[i]));
    }
  }
}

inline Side sumOfBins(const Bin* first, const Bin* end) {
  auto corner = [](const int32_t (&c)[3]) {
    return bvh::Float4{fromOrdered(c[0]), fromOrdered(c[1]), fromOrdered(c[2]), 0};
  };
  Side side;
  for (; first != end; ++first) {
    side.bounds.add({corner(first->lower), corner(first->upper)});
    side.count += first->count;
  }
  return side;
}

inline uint64_t splitBeforeBin(const Job& job, uint32_t slot) {
  uint32_t axis = slot % kSmallRange / kBins, bin = slot % kBins;
  const Bin* bins = binsOf(job, slot / kSmallRange, axis);
  return choiceOf(sumOfBins(bins, bins + bin), sumOfBins(bins + bin, bins + kBins), axis, bin);
}

inline void splitTask(const Job& job, Task& task, uint32_t firstSlot) {
  uint64_t choice = bestOf(job.choices + firstSlot, kSmallRange);
  const Bin* bins = binsOf(job, firstSlot / kSmallRange, axisOf(choice));
  task.axis = axisOf(choice);
  task.bin = positionOf(choice);
  task.firstSize = sumOfBins(bins, bins + task.bin).count;
  addFork(job, task.range, task.firstSize);
  openTask(job, sideOf(task.range, task.firstSize, false));
  openTask(job, sideOf(task.range, task.firstSize, true));
}

inline void splitLevel(Team& team, uint32_t depth) {
  team.forEachItem([&](const Job& job, uint32_t slot) {
    int32_t far = toOrdered(bvh::kInfinity), near = toOrdered(-bvh::kInfinity);
    if (taskAt(job, slot, depth)) job.bins[slot] = {{far, far, far}, {near, near, near}, 0};
  });
  team.forEachItem([&](const Job& job, uint32_t index) { addToBins(job, index, depth); });
  team.forEachItem([&](const Job& job, uint32_t slot) {
    if (taskAt(job, slot, depth)) job.choices[slot] = splitBeforeBin(job, slot);
  });
  team.forEachItem([&](const Job& job, uint32_t slot) {
    if (slot % kSmallRange != 0) return;
    if (Task* task = taskAt(job, slot, depth)) splitTask(job, *task, slot);
  });
  team.forEachItem([&](const Job& job, uint32_t index) {
    if (job.taskOfItem[index] == kNoTask) return;
    Task& task = job.tasks[depth % 2][job.taskOfItem[index]];
    bool second = binOf(task, job.items[index], task.axis) >= task.bin;
    joinRange(team, job, sideOf(task.range, task.firstSize, second), task.placed[second], index);
  });
}

inline void splitLargeRanges(Team& team) {
  auto whole = [](const Job& job) { return Range{.size = job.counters->items}; };
  team.forEachItem([&](const Job& job, uint32_t slot) {
    if (slot % kSmallRange != 0) return;
    for (Task* tasks : job.tasks) tasks[slot / kSmallRange] = {.range = {.depth = kNoTask}};
    if (slot == 0) openTask(job, whole(job));
  });
  team.forEachItem([&](const Job& job, uint32_t index) {
    joinRange(team, job, whole(job), job.tasks[0]->placed[0], index);
  });
  for (uint32_t depth = 0; team.wantsMore(); ++depth) splitLevel(team, depth);
}

}  // namespace rl::cuda
