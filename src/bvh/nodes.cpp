#include "bvh/nodes.h"

#include <array>
#include <vector>

#include "bvh/structure.h"

namespace rl::bvh {
namespace {

using abi::kBlockSize;
using abi::kNodeWidth;
using Orders = uint32_t __attribute__((ext_vector_type(8)));

// A subtree of at most this many blocks is written by one thread.
constexpr uint32_t kTaskBlocks = 512;

// A fork or a leaf of the plan, and where it goes.
struct Branch {
  uint32_t fork, first, count;
  uint64_t offset;
};

struct Lanes {
  std::array<Branch, kNodeWidth> branches;
  uint32_t count;
  uint32_t nodes = 0, leaves = 0;
};

class Linker {
 public:
  Linker(const PlannedTree& tree, const Leaves& leaves, std::byte* body)
      : tree_(tree), leaves_(leaves), body_(body) {}

  uint32_t blocksOf(const Branch& branch) const {
    return branch.fork ? tree_.forks[branch.fork].blocks : tree_.leafKind == abi::kChildTriangles;
  }

  bool isNode(const Branch& branch) const { return branch.fork && tree_.forks[branch.fork].ownLanes; }

  // Writes a leaf, but only names a node.
  abi::Child childFor(const Branch& branch) const {
    if (isNode(branch))
      return abi::childAt(tree_.leafKind == abi::kChildInstance ? abi::kChildTopNode : abi::kChildBottomNode,
                          branch.offset);
    return leaves_.place(tree_.items.subspan(branch.first, branch.count), branch.first, branch.offset);
  }

  // Writes a node and its leaves, and calls `descend` with each child that is a node.
  template <class Descend>
  void linkNode(const Branch& branch, const Descend& descend) const {
    auto& node = *reinterpret_cast<abi::Node*>(body_ + branch.offset);
    Lanes lanes{.count = branch.fork ? tree_.forks[branch.fork].ownLanes : 1u};
    Orders orders = spread(branch, lanes.count, lanes);
    uint64_t offset = branch.offset + kBlockSize;
    for (uint32_t lane = 0; lane < lanes.count; ++lane) {
      Branch& child = lanes.branches[lane];
      child.offset = offset;
      offset += uint64_t{blocksOf(child)} * kBlockSize;
      node.children[lane] = childFor(child);
      if (isNode(child)) descend(child);
    }
    for (uint32_t lane = lanes.count; lane < kNodeWidth; ++lane) {
      node.children[lane] = abi::kChildNone;
      orders |= lane << 4 * lane;
    }
    std::memcpy(node.order, &orders, sizeof orders);
  }

  void linkSubtree(const Branch& branch) const {
    linkNode(branch, [&](const Branch& child) { linkSubtree(child); });
  }

 private:
  // Gives `branch` the next `count` lanes, and returns their order for each octant.
  Orders spread(const Branch& branch, uint32_t count, Lanes& lanes) const {
    if (count == 1) {
      // First-hit rays take the highest lanes first, and a leaf may end them at once.
      uint32_t lane = isNode(branch) ? lanes.nodes++ : lanes.count - ++lanes.leaves;
      lanes.branches[lane] = branch;
      return lane;
    }
    const Fork& fork = tree_.forks[branch.fork];
    uint32_t leftLanes = fork.leftLanes(count), rightLanes = count - leftLanes;
    uint32_t leftItems = branch.fork - branch.first;
    Orders left = spread({fork.left, branch.first, leftItems}, leftLanes, lanes);
    Orders right = spread({fork.right, branch.fork, branch.count - leftItems}, rightLanes, lanes);
    Orders leftIsFar = left | right << 4 * leftLanes, rightIsFar = right | left << 4 * rightLanes;
    // Large things tend to enclose small ones, so they count as far in every octant.
    return (Orders{0, 1, 2, 3, 4, 5, 6, 7} & (1u << fork.axis)) != 0 ? leftIsFar : rightIsFar;
  }

  const PlannedTree& tree_;
  const Leaves& leaves_;
  std::byte* body_;
};

class Refitter {
 public:
  Refitter(const Leaves& leaves, std::byte* body) : leaves_(leaves), body_(body) {}

  // Takes the bounds of the nodes `levels` down from `descend`.
  template <class Descend>
  Box refit(abi::Child child, uint32_t levels, const Descend& descend) const {
    if (child == abi::kChildNone) return {};
    if (!abi::isNode(child)) return leaves_.refit(child);
    if (levels == 0) return descend(child);
    auto& node = partAt<abi::Node>(body_, child);
    Box whole;
    for (uint32_t lane = 0; lane < kNodeWidth; ++lane) {
      Box box = refit(node.children[lane], levels - 1, descend);
      // A ray cannot get to infinity, but it could enter a box that is inside out.
      Float4 upper = box.lower.x == INFINITY ? box.lower : box.upper;
      for (uint32_t axis = 0; axis < 3; ++axis) {
        node.planes[axis][0][lane] = box.lower[axis];
        node.planes[axis][1][lane] = upper[axis];
      }
      whole.add(box);
    }
    return whole;
  }

  Box refitOnOneThread(abi::Child child) const {
    return refit(child, UINT32_MAX, [](abi::Child) { return Box(); });
  }

  Box refitInParallel(abi::Child root, uint64_t blocks, WorkerPool& pool) const {
    std::vector<abi::Child> tasks{root};
    uint32_t levels = 0;
    for (; !tasks.empty() && tasks.size() * kTaskBlocks < blocks; ++levels) tasks = nodesBelow(tasks);
    std::vector<Box> bounds(tasks.size());
    pool.forEach(tasks.size(), [&](size_t i) { bounds[i] = refitOnOneThread(tasks[i]); });
    const Box* next = bounds.data();
    return refit(root, levels, [&](abi::Child) { return *next++; });
  }

 private:
  std::vector<abi::Child> nodesBelow(std::span<const abi::Child> nodes) const {
    std::vector<abi::Child> below;
    for (abi::Child node : nodes)
      std::ranges::copy_if(partAt<abi::Node>(body_, node).children, std::back_inserter(below), abi::isNode);
    return below;
  }

  const Leaves& leaves_;
  std::byte* body_;
};

}  // namespace

abi::Child linkTree(const PlannedTree& tree, const Leaves& leaves, std::byte* body, uint64_t offset,
                    WorkerPool& pool) {
  Linker linker(tree, leaves, body);
  Branch root{tree.root, 0, uint32_t(tree.items.size()), offset};
  if (tree.leafKind == abi::kChildBox && root.count == 1) {
    linker.linkSubtree(root);
    return abi::childAt(abi::kChildBottomNode, offset);
  }
  if (linker.blocksOf(root) > kTaskBlocks) {
    std::vector<Branch> large{root}, small;
    for (size_t i = 0; i < large.size(); ++i)
      linker.linkNode(Branch(large[i]), [&](const Branch& child) {
        (linker.blocksOf(child) > kTaskBlocks ? large : small).push_back(child);
      });
    pool.forEach(small.size(), [&](size_t i) { linker.linkSubtree(small[i]); });
  } else if (linker.isNode(root)) {
    linker.linkSubtree(root);
  }
  return linker.childFor(root);
}

void refitTree(std::byte* structure, const Leaves& leaves, WorkerPool& pool) {
  auto& header = *reinterpret_cast<abi::StructureHeader*>(structure);
  Refitter refitter(leaves, bodyOf(structure));
  uint64_t blocks = header.size / kBlockSize;
  Box bounds = abi::isNode(header.root) && blocks > kTaskBlocks
                   ? refitter.refitInParallel(header.root, blocks, pool)
                   : refitter.refitOnOneThread(header.root);
  std::memcpy(header.lower, &bounds.lower, sizeof header.lower);
  std::memcpy(header.upper, &bounds.upper, sizeof header.upper);
}

}  // namespace rl::bvh
