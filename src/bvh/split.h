// Divides a run of items in two.
#pragma once

#include <optional>
#include <span>

#include "bvh/pieces.h"

namespace rl::bvh {

struct Extent {
  Box bounds;
  Box keys;
};

struct Split {
  uint32_t leftCount;
  uint32_t axis;  // of Item::key, which is lower on the left
};

Extent measure(std::span<Item> items, WorkerPool& pool);

// Minimises the surface area heuristic over a grid of planes, for leaves of `1 << leafShift` items. Gives
// nothing if the keys coincide.
std::optional<Split> splitByArea(std::span<Item> items, const Extent& extent, uint32_t leafShift,
                                 WorkerPool& pool);

constexpr size_t kMaxClustered = 48;

// Joins the two clusters with the smallest common box until two are left. This takes cubic time, but planes
// through centres cannot separate walls, floors and other items that are as large as their run.
Split splitByClustering(std::span<Item> items);

// Gives each side half of the leaves, and the left side only full ones.
Split splitEvenly(std::span<Item> items, const Box& keys, uint32_t leafShift);

}  // namespace rl::bvh
