// What the host tells the build kernel, and what the kernel keeps in scratch memory.
//
// A build makes a binary tree from the top down, by the surface area heuristic, and then collapses it into
// the 8-wide tree of least area. Its last step is a refit, which is all that an update does.
#pragma once

#include <stdint.h>

#include "abi/gpu_bvh.h"
#include "bvh/geometry.h"
#include "bvh/item.h"

namespace rl::cuda {

// Ranges of more items than this are split between bins, and the others between items.
constexpr uint32_t kSmallRange = 64;
constexpr uint32_t kKeyAxes = bvh::kSizeAxis + 1;
constexpr uint32_t kBins = kSmallRange / kKeyAxes;

// One thread reads this many primitives, and finds the pairs among them.
constexpr uint32_t kRunLength = 16;

// A fork's index, or an item's with kItemBit.
using Branch = uint32_t;
constexpr Branch kItemBit = 1u << 31;
constexpr Branch kNoBranch = ~0u;

// A node of the binary tree. Its index is the position at which it splits the items, so fork 0 is free to
// hold the root as its first child.
struct Fork {
  bvh::Box bounds;
  Branch children[2];
  float
      costs[abi::kNodeWidth - 1];  // the least area of wide nodes that reduces it to i + 1 children or fewer
  uint16_t depth, height;
};

// The items below one branch.
struct Range {
  uint32_t begin, size;
  uint32_t link;  // 2 * fork + side
  uint32_t depth;
};

// An item in a small range.
struct alignas(16) Place {
  uint32_t item;
  uint32_t begin, link;
  uint16_t size, depth;
};

// Holds floats as integers of the same order, for atomic minima and maxima.
template <uint32_t Axes>
struct Span {
  int32_t lowest[Axes], highest[Axes];
};

// A large range, at index begin / kSmallRange. Its items stay where they are, and name it.
struct Task {
  Range range;
  Span<kKeyAxes + 1> keys;  // and last, the items' numbers
  uint32_t axis, bin;       // earlier bins go to the first side
  uint32_t firstSize;
  uint32_t placed[2];  // on a small side
};

struct alignas(16) Bin {
  Span<3> bounds;
  uint32_t count;
};

struct Counters {
  uint32_t items;
  uint32_t blocks;
};

// One geometry, of the job's kind.
struct Source {
  bvh::Triangles triangles;
  bvh::Boxes boxes;
  const void* instances;
  bool arrayOfPointers;
  uint32_t count, flags;
  uint32_t firstNumber, firstRun;  // the primitives and runs of earlier geometries
};

// One build or update. It has a slot for each primitive and at least one, in multiples of kSmallRange.
struct Job {
  abi::gpu::Header* structure;
  uint64_t storageSize;
  const abi::gpu::Header* original;  // of an update
  const Source* sources;
  uint32_t sourceCount, primitiveCount, runCount;
  abi::ChildKind leafKind;
  uint32_t buildFlags;
  uint32_t firstSlot, slotCount;

  // In scratch memory. An update has only the first three.
  Counters* counters;
  bvh::Box* instanceBounds;
  bvh::Box* blockBounds;  // from the root node on; takes the place of those below
  bvh::Item* items;
  uint32_t* taskOfItem;
  Task* tasks[2];  // for even and odd depths
  Bin* bins;
  Place* places[2];
  uint64_t* choices;
  Fork* forks;
};

enum class Fault : uint32_t { None, MismatchedUpdate, SmallDestination };

// Starts as zeros.
struct alignas(128) Control {
  uint32_t arrivals;                   // at barriers
  uint32_t lastRequest;                // the latest step in which a thread asked for more
  uint32_t deepestFork, deepestBlock;  // in any job
  Fault fault;
};

struct Batch {
  const Job* jobs;
  uint32_t jobCount, slotCount;
  Control* control;
};

}  // namespace rl::cuda
