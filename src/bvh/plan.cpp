// Forks are gathered into nodes by dynamic programming, after Ylitie, Karras and Laine (2017).
#include "bvh/plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "abi/bvh.h"
#include "bvh/split.h"

namespace rl::bvh {
namespace {

using abi::kNodeWidth;

// Deeper runs are split evenly, which bounds time and recursion on input that areas only peel.
constexpr uint32_t kMaxAreaDepth = 64;

// Clustering is slow, so it serves only the top of the tree, which most rays visit.
constexpr uint32_t kMaxClusteringDepth = 10;
constexpr float kLeastClusteringShare = 1.f / 16;  // of the root's area

// A run of at most this many items is planned by one thread.
constexpr uint32_t kTaskSize = 2048;

// A visit to a node costs its area, and a visit to a leaf this many times its area.
constexpr float kLeafCost = 1.5f;

// Memory is priced in area too. For speed, a block costs as much as 32 items' shares of the root. That lets
// only large primitives have leaves of their own.
float blockCostFor(Goal goal, float rootArea, size_t items) {
  float area = std::max(rootArea, 0x1p-100f);
  return goal == Goal::Speed ? area * 32 / float(std::max<size_t>(items, 256)) : 2 * kLeafCost * area;
}

struct Run {
  uint32_t first, count, depth;
};

// One way to hang a subtree from some lanes of a node.
struct Forest {
  float cost;  // of its nodes, leaves and blocks
  uint32_t blocks;
  uint32_t waiting;  // below any one of the lanes
};

struct Subtree {
  uint32_t fork;
  uint32_t maxLanes;
  std::array<Forest, kNodeWidth + 1> inLanes;  // the best for exactly 1 to maxLanes lanes
};

struct Division {
  Run left, right;
  uint32_t axis;
  float area;
};

class Planner {
 public:
  Planner(std::span<Item> items, std::span<Fork> forks, const PlanRules& rules, WorkerPool& pool)
      : items_(items),
        forks_(forks),
        rules_(rules),
        pool_(pool),
        rootArea_(measure(items, pool).bounds.halfArea()),
        blockCost_(blockCostFor(rules.goal, rootArea_, items.size())) {}

  Subtree planOnOneThread(Run run) const {
    Extent extent = measure(itemsOf(run), pool_);
    float area = extent.bounds.halfArea();
    if (run.count == 1 || (fitsLeaf(run.count) && area * kLeafCost <= blockCost_)) {
      Subtree leaf;
      leaf.fork = 0;
      leaf.maxLanes = 1;
      leaf.inLanes[1] = leafOf(area);
      return leaf;
    }
    Division division = divide(run, extent);
    Subtree left = planOnOneThread(division.left);
    return join(division, left, planOnOneThread(division.right));
  }

  // Works level by level, since a thread that waits for half of a subtree could not help with other work.
  Subtree planInParallel(Run whole) const {
    struct Task {
      Run run;
      Division division;
      size_t firstChild;
      Subtree result;
    };
    const uint32_t smallCount = std::max(kTaskSize, whole.count / (16 * pool_.threads()));
    std::vector<Task> tasks{{whole}};
    std::vector<size_t> large{0}, small, divided;
    while (!large.empty()) {
      pool_.forEach(large.size(), [&](size_t i) {
        Task& task = tasks[large[i]];
        task.division = divide(task.run, measure(itemsOf(task.run), pool_));
      });
      for (size_t parent : std::exchange(large, {})) {
        divided.push_back(parent);
        tasks[parent].firstChild = tasks.size();
        for (Run run : {tasks[parent].division.left, tasks[parent].division.right}) {
          (run.count > smallCount ? large : small).push_back(tasks.size());
          tasks.push_back({run});
        }
      }
    }
    std::ranges::sort(small, std::greater(), [&](size_t task) { return tasks[task].run.count; });
    pool_.forEach(small.size(),
                  [&](size_t i) { tasks[small[i]].result = planOnOneThread(tasks[small[i]].run); });
    std::ranges::reverse(divided);
    for (size_t parent : divided) {
      Task& task = tasks[parent];
      task.result = join(task.division, tasks[task.firstChild].result, tasks[task.firstChild + 1].result);
    }
    return tasks[0].result;
  }

 private:
  std::span<Item> itemsOf(Run run) const { return items_.subspan(run.first, run.count); }
  bool isBalanced() const { return rules_.goal == Goal::Balance; }
  bool fitsLeaf(uint32_t count) const { return count <= 1u << rules_.leafShift; }
  Forest leafOf(float area) const { return {area * kLeafCost + blockCost_, rules_.leafBlocks, 0}; }

  Split split(Run run, const Extent& extent) const {
    float area = extent.bounds.halfArea();
    bool hasLargeItems = area > blockCost_ * float(run.count);
    if (hasLargeItems && run.count <= kMaxClustered && run.depth < kMaxClusteringDepth &&
        area > rootArea_ * kLeastClusteringShare)
      return splitByClustering(itemsOf(run));
    // Rounding to full leaves would only mislead where items can have leaves of their own.
    uint32_t leafShift = hasLargeItems || fitsLeaf(run.count) ? 0 : rules_.leafShift;
    if (!isBalanced() && run.depth < kMaxAreaDepth)
      if (std::optional<Split> found = splitByArea(itemsOf(run), extent, leafShift, pool_)) return *found;
    return splitEvenly(itemsOf(run), extent.keys, leafShift);
  }

  Division divide(Run run, const Extent& extent) const {
    auto [leftCount, axis] = split(run, extent);
    return {{run.first, leftCount, run.depth + 1},
            {run.first + leftCount, run.count - leftCount, run.depth + 1},
            axis,
            extent.bounds.halfArea()};
  }

  uint32_t bestOwnLanes(const Subtree& subtree) const {
    uint32_t best = subtree.maxLanes;
    for (uint32_t lanes = best - 1; lanes >= 2 && !isBalanced(); --lanes)
      best = subtree.inLanes[lanes].cost < subtree.inLanes[best].cost ? lanes : best;
    return best;
  }

  uint32_t bestLeftLanes(const Subtree& left, const Subtree& right, uint32_t lanes) const {
    uint32_t fewest = lanes - std::min(lanes - 1, right.maxLanes), most = std::min(lanes - 1, left.maxLanes);
    if (isBalanced()) return std::clamp(lanes / 2, fewest, most);
    uint32_t best = fewest;
    float bestCost = INFINITY;
    for (uint32_t share = fewest; share <= most; ++share) {
      float cost = left.inLanes[share].cost + right.inLanes[lanes - share].cost;
      best = cost < bestCost ? share : best;
      bestCost = std::min(bestCost, cost);
    }
    return best;
  }

  Subtree join(const Division& division, const Subtree& left, const Subtree& right) const {
    Subtree joined;
    joined.fork = division.right.first;
    joined.maxLanes = std::min(kNodeWidth, left.maxLanes + right.maxLanes);
    uint32_t shares = 0;
    for (uint32_t lanes = 2; lanes <= joined.maxLanes; ++lanes) {
      uint32_t share = bestLeftLanes(left, right, lanes);
      const Forest &a = left.inLanes[share], &b = right.inLanes[lanes - share];
      joined.inLanes[lanes] = {a.cost + b.cost, a.blocks + b.blocks, std::max(a.waiting, b.waiting)};
      shares |= share << 3 * (lanes - 1);
    }
    uint32_t ownLanes = bestOwnLanes(joined);
    const Forest& children = joined.inLanes[ownLanes];
    joined.inLanes[1] = {children.cost + division.area + blockCost_, children.blocks + 1,
                         children.waiting + ownLanes - 1};
    if (Forest leaf = leafOf(division.area);
        fitsLeaf(division.left.count + division.right.count) && leaf.cost <= joined.inLanes[1].cost) {
      joined.inLanes[1] = leaf;
      ownLanes = 0;
    }
    forks_[joined.fork] = {left.fork, right.fork, joined.inLanes[1].blocks, division.axis, ownLanes, shares};
    return joined;
  }

  std::span<Item> items_;
  std::span<Fork> forks_;
  PlanRules rules_;
  WorkerPool& pool_;
  float rootArea_;
  float blockCost_;
};

}  // namespace

Plan planTree(std::span<Item> items, std::span<Fork> forks, const PlanRules& rules, WorkerPool& pool) {
  Planner planner(items, forks, rules, pool);
  Run whole{0, uint32_t(items.size()), 0};
  Subtree tree = whole.count > kTaskSize ? planner.planInParallel(whole) : planner.planOnOneThread(whole);
  return {tree.fork, tree.inLanes[1].blocks, tree.inLanes[1].waiting};
}

}  // namespace rl::bvh
