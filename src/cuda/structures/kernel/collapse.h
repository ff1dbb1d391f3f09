// Turns the binary tree into the wide one whose nodes have the least area, after Ylitie, Karras and Laine
// (2017). Each item is a leaf of its own.
#pragma once

#include "cuda/structures/kernel/gather.h"
#include "cuda/structures/kernel/sweep.h"

namespace rl::cuda {

using abi::kNodeWidth;

inline bool isFork(Branch branch) { return !(branch & kItemBit); }

inline bvh::Box boundsOf(const Job& job, Branch branch) {
  return isFork(branch) ? job.forks[branch].bounds : job.items[branch & ~kItemBit].bounds();
}

// The best way to share some slots between a fork's children.
struct Sharing {
  float cost;
  uint32_t firstSlots;
};

inline Sharing share(const Job& job, const Fork& fork, uint32_t slots) {
  auto costOf = [&](uint32_t side, uint32_t count) {
    return isFork(fork.children[side]) ? job.forks[fork.children[side]].costs[count - 1] : 0;
  };
  Sharing best{bvh::kInfinity, slots / 2};
  for (uint32_t first = 1; first < slots; ++first)
    if (float cost = costOf(0, first) + costOf(1, slots - first); cost < best.cost) best = {cost, first};
  return best;
}

inline void weighFork(const Job& job, uint32_t index) {
  Fork fork = job.forks[index];
  fork.bounds = {};
  fork.height = 1;
  for (Branch child : fork.children) {
    fork.bounds.add(boundsOf(job, child));
    if (isFork(child) && job.forks[child].height >= fork.height) fork.height = job.forks[child].height + 1;
  }
  fork.costs[0] = Side{fork.bounds, 1}.cost() + share(job, fork, kNodeWidth).cost;
#pragma unroll
  for (uint32_t slots = 2; slots < kNodeWidth; ++slots)
    fork.costs[slots - 1] = __builtin_fminf(fork.costs[0], share(job, fork, slots).cost);
  job.forks[index] = fork;
}

using Children = Branch[kNodeWidth];

// Fills the first slots, or leaves kNoBranch. A tree that is about to get too deep takes three levels of
// forks whatever they cost.
inline void chooseChildren(const Job& job, Branch top, uint32_t depth, Children& children) {
  uint32_t shares[kNodeWidth] = {kNodeWidth};  // the slots from here on that each child may fill
  for (Branch& child : children) child = kNoBranch;
  children[0] = top;
  bool hurries = isFork(top) && job.forks[top].height - 1u > 3 * (abi::gpu::kMaxDepth - depth - 1);
  for (uint32_t slot = 0; slot < kNodeWidth; slot += shares[slot]) {
    while (isFork(children[slot]) && shares[slot] > 1) {
      const Fork& fork = job.forks[children[slot]];
      Sharing sharing = hurries ? Sharing{0, shares[slot] / 2} : share(job, fork, shares[slot]);
      if (children[slot] != top && sharing.cost > fork.costs[0]) break;
      children[slot] = fork.children[0];
      children[slot + sharing.firstSlots] = fork.children[1];
      shares[slot + sharing.firstSlots] = shares[slot] - sharing.firstSlots;
      shares[slot] = sharing.firstSlots;
    }
  }
}

// Swaps children until each lies as far as it can towards the corner that its slot stands for.
inline void sortIntoOctants(const Job& job, Branch top, Children& children) {
  if (!isFork(top)) return;
  auto centreOf = [&](Branch branch) {
    bvh::Box box = boundsOf(job, branch);
    return bvh::withoutW(box.lower) + bvh::withoutW(box.upper);
  };
  bvh::Float4 offsets[kNodeWidth];
  for (uint32_t slot = 0; slot < kNodeWidth; ++slot)
    offsets[slot] = children[slot] == kNoBranch ? 0 : centreOf(children[slot]) - centreOf(top);
  auto swap = [](auto& a, auto& b) {
    auto old = a;
    a = b, b = old;
  };
  constexpr uint32_t kPasses = 3;
  for (uint32_t pass = 0; pass < kPasses; ++pass) {
#pragma unroll
    for (uint32_t pair = 0; pair < kNodeWidth * kNodeWidth; ++pair) {
      uint32_t a = pair / kNodeWidth, b = pair % kNodeWidth;
      if (a >= b) continue;
      auto way = [&](uint32_t axis) { return float(b >> axis & 1) - float(a >> axis & 1); };
      bvh::Float4 lead = offsets[a] - offsets[b];
      if (lead.x * way(0) + lead.y * way(1) + lead.z * way(2) <= 0) continue;
      swap(offsets[a], offsets[b]);
      swap(children[a], children[b]);
    }
  }
}

// A refit fills in the rest.
inline void nameLeaf(const Job& job, const bvh::Item& item, uint32_t block) {
  uint32_t number = bvh::numberOf(item);
  const Source& source = lastUpTo(job.sources, job.sourceCount, &Source::firstNumber, number);
  uint32_t index = number - source.firstNumber;
  uint32_t geometry = uint32_t(&source - job.sources) | source.flags << abi::kGeometryFlagsShift;
  if (job.leafKind == abi::kChildTriangles) {
    auto [first, second] = bvh::pairOf(item, index);
    blockAt<abi::gpu::PairLeaf>(*job.structure, block) = {.geometry = geometry,
                                                          .primitives = {first, second}};
  } else if (job.leafKind == abi::kChildBox) {
    blockAt<abi::gpu::BoxLeaf>(*job.structure, block) = {.geometry = geometry, .primitive = index};
  } else {
    blockAt<abi::gpu::InstanceLeaf>(*job.structure, block) = {.instance = index, .mask = abi::gpu::kLeafMark};
  }
}

// Until it is opened, a node keeps its branch in its origin. Returns whether there are nodes below.
inline bool openNode(const Job& job, uint32_t block, uint32_t depth) {
  auto& node = blockAt<abi::gpu::Node>(*job.structure, block);
  Branch top = depth == 0 ? job.forks[0].children[0] : node.origin[0];
  Children children;
  chooseChildren(job, top, depth, children);
  sortIntoOctants(job, top, children);
  uint32_t used = 0, inner = 0;
  for (uint32_t slot = 0; slot < kNodeWidth; ++slot) {
    used |= (children[slot] != kNoBranch) << slot;
    inner |= isFork(children[slot]) << slot;
  }
  uint32_t next = addAtomically(job.counters->blocks, uint32_t(__builtin_popcount(used)));
  node = {.origin = {inner, used}, .firstRow = next * abi::gpu::kRowsPerBlock};
  for (Branch child : children) {
    if (isFork(child))
      blockAt<abi::gpu::Node>(*job.structure, next++) = {.origin = {child}};
    else if (child != kNoBranch)
      nameLeaf(job, job.items[child & ~kItemBit], next++);
  }
  return inner;
}

// Calls `work(job, block)` for the blocks at one depth, which are never more than the slots.
template <class Work>
void forEachBlockAt(Team& team, uint32_t depth, const Work& work) {
  team.forEachSlot([&](const Job& job, uint32_t slot) {
    const abi::gpu::Header& header = *job.structure;
    if (depth <= header.depth && header.levels[depth] + slot < header.levels[depth + 1])
      work(job, header.levels[depth] + slot);
  });
}

inline void collapse(Team& team) {
  for (uint32_t depth = team.control().deepestFork + 1; depth-- > 0;) {
    team.forEachItem([&](const Job& job, uint32_t index) {
      if (index != 0 && job.forks[index].depth == depth) weighFork(job, index);
    });
  }
  bool goesOn = true;
  for (uint32_t depth = 0; goesOn; ++depth) {
    forEachBlockAt(team, depth, [&](const Job& job, uint32_t block) {
      if (job.original || (depth != 0 && isLeaf(*job.structure, block))) return;
      if (openNode(job, block, depth)) team.askForMore();
    });
    goesOn = team.wantsMore();
    team.forEachJob([&](const Job& job) {
      abi::gpu::Header& header = *job.structure;
      if (!job.original && job.counters->blocks > header.levels[header.depth + 1])
        header.levels[++header.depth + 1] = job.counters->blocks;
      raiseAtomically(team.control().deepestBlock, header.depth);
    });
  }
}

}  // namespace rl::cuda
