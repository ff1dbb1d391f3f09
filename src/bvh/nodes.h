// Writes the nodes of a structure: first their links, then their bounds.
#pragma once

#include <span>

#include "bvh/leaves.h"
#include "bvh/plan.h"

namespace rl::bvh {

struct PlannedTree {
  std::span<const Item> items;
  std::span<const Fork> forks;
  uint32_t root;
  abi::ChildKind leafKind;
};

// Lays the tree out from `offset` in `body` on, and returns its root.
abi::Child linkTree(const PlannedTree& tree, const Leaves& leaves, std::byte* body, uint64_t offset,
                    WorkerPool& pool);

// Refits every leaf and node below the root, and then the header's bounds.
void refitTree(std::byte* structure, const Leaves& leaves, WorkerPool& pool);

}  // namespace rl::bvh
