// Chooses the shape of a tree: a binary tree over the items, and which of its forks become 8-wide nodes.
#pragma once

#include <cstdint>
#include <span>

#include "bvh/pieces.h"

namespace rl::bvh {

// An inner node of the binary tree. Its index is that of the first item on its right, so 0 can stand for a
// leaf.
struct Fork {
  uint32_t left, right;
  uint32_t blocks;  // that its subtree takes, if it is given one lane
  uint32_t axis : 4;
  uint32_t ownLanes : 4;  // that it then uses as a node, or 0 if it is then a leaf
  uint32_t shares : 24;

  // When it is given 2 to 8 lanes of a node, how many of those go to its left side.
  uint32_t leftLanes(uint32_t lanes) const { return shares >> 3 * (lanes - 1) & 7; }
};

enum class Goal {
  Speed,
  Size,
  Balance,  // ignores areas, and so bounds both figures of the plan
};

struct PlanRules {
  uint32_t leafShift;   // a leaf holds up to `1 << leafShift` items
  uint32_t leafBlocks;  // 1, or 0 if leaves are records outside the blocks
  Goal goal;
};

struct Plan {
  uint32_t root = 0;
  uint32_t blocks = 0;
  uint32_t waiting = 0;  // the most children that can wait for a visit at once
};

// Sorts `items`, of which there is at least one, into the order of the leaves. `forks` is as long.
Plan planTree(std::span<Item> items, std::span<Fork> forks, const PlanRules& rules, WorkerPool& pool);

}  // namespace rl::bvh
