#include "bvh/split.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "support/align.h"

namespace rl::bvh {
namespace {

constexpr uint32_t kMaxBins = 32;
constexpr uint32_t kAxes = 4;
constexpr size_t kSamples = 256;
// Large items are rare if they are fewer than one in this many.
constexpr size_t kRarity = 64;

// Runs `work` on each piece in parallel.
template <class Work>
auto mapPieces(std::span<Item> items, WorkerPool& pool, const Work& work) {
  std::vector<std::optional<decltype(work(items))>> results(divideUp(items.size(), kPieceSize));
  pool.forEach(results.size(), [&](size_t piece) { results[piece] = work(pieceOf(items, piece)); });
  return results;
}

bool isLong(std::span<Item> items) { return items.size() > 2 * kPieceSize; }

Extent measurePiece(std::span<Item> items) {
  Extent extent;
  for (const Item& item : items) {
    extent.bounds.add(item.bounds());
    extent.keys.add(item.key());
  }
  return extent;
}

// Maps keys to bins, on all axes at once.
struct Grid {
  Grid(const Box& keys, size_t itemCount)
      : bins(std::min<size_t>(kMaxBins, 4 + itemCount / 6)), origin(keys.lower) {
    Float4 extent = keys.upper - keys.lower;
    scale = extent > 0x1p-100f ? (float(bins) * 0.999f) / extent : Float4(0);
  }

  Float4 positionOf(const Item& item) const { return (item.key() - origin) * scale; }

  uint32_t bins;
  Float4 origin;
  Float4 scale;
};

// Some items' bounds and number, for each axis.
struct Bin {
  std::array<Box, kAxes> bounds;
  Int4 counts = 0;

  void add(const Bin& other) {
    for (uint32_t axis = 0; axis < kAxes; ++axis) bounds[axis].add(other.bounds[axis]);
    counts += other.counts;
  }

  // Not finite where the bin is empty.
  Float4 costs(uint32_t leafShift) const {
    auto extent = [&](uint32_t axis) { return withoutW(bounds[axis].upper) - bounds[axis].lower; };
    Float4 a = extent(0), b = extent(1), c = extent(2), d = extent(3);
    Float4 x{a.x, b.x, c.x, d.x}, y{a.y, b.y, c.y, d.y}, z{a.z, b.z, c.z, d.z};
    Int4 leaves = (counts + ((1 << leafShift) - 1)) >> int32_t(leafShift);
    return (x * (y + z) + y * z) * __builtin_convertvector(leaves, Float4);
  }
};

struct Plane {
  uint32_t axis;
  uint32_t firstRightBin;
};

class Histogram {
 public:
  Histogram(std::span<Item> items, const Grid& grid, size_t stride = 1) : size_(grid.bins) {
    std::uninitialized_default_construct_n(bins_, size_);
    for (size_t i = stride / 2; i < items.size(); i += stride) {
      const Item& item = items[i];
      Int4 index = __builtin_convertvector(grid.positionOf(item), Int4);
      Box bounds = item.bounds();
      for (uint32_t axis = 0; axis < kAxes; ++axis) {
        Bin& bin = bins_[uint32_t(index[axis])];
        bin.bounds[axis].add(bounds);
        ++reinterpret_cast<int32_t*>(&bin.counts)[axis];
      }
    }
  }

  void add(const Histogram& other) {
    for (uint32_t i = 0; i < size_; ++i) bins_[i].add(other.bins_[i]);
  }

  std::optional<Plane> cheapestPlane(uint32_t leafShift, bool hasLarge) const {
    Float4 rightCosts[kMaxBins];
    Bin left, right;
    for (uint32_t i = size_ - 1; i > 0; --i) {
      right.add(bins_[i]);
      rightCosts[i] = right.costs(leafShift);
    }
    Float4 best = INFINITY;
    Int4 bestBin = 0;
    for (uint32_t i = 1; i < size_; ++i) {
      left.add(bins_[i - 1]);
      Float4 cost = left.costs(leafShift) + rightCosts[i];
      bestBin = cost < best ? Int4(i) : bestBin;
      best = min(best, cost);
    }
    // Rare large items would widen a box at every level below, which one level's cost does not show.
    if (hasLarge && countFrom(bestBin.w) * kRarity < countFrom(0)) best.w *= 0.75f;
    uint32_t axis = 0;
    for (uint32_t other = 1; other < kAxes; ++other) axis = best[other] < best[axis] ? other : axis;
    if (bestBin[axis] == 0) return std::nullopt;
    return Plane{axis, uint32_t(bestBin[axis])};
  }

 private:
  size_t countFrom(uint32_t firstSizeBin) const {
    size_t count = 0;
    for (uint32_t i = firstSizeBin; i < size_; ++i) count += bins_[i].counts[kSizeAxis];
    return count;
  }

  uint32_t size_;
  union {  // leaves the unused bins uninitialised
    Bin bins_[kMaxBins];
  };
};

// Swaps unconditionally, because a branch on the side would be mispredicted half of the time.
size_t partitionPiece(std::span<Item> items, Grid grid, Plane plane) {
  Float4 limit = -INFINITY;
  limit[plane.axis] = plane.firstRightBin;
  Item* boundary = items.data();
  for (Item& item : items) {
    Item moved = item;
    item = *boundary;
    *boundary = moved;
    boundary += __builtin_reduce_or(grid.positionOf(moved) < limit) != 0;
  }
  return boundary - items.data();
}

bool hasLargeItem(const Extent& extent) {
  Float4 sides = withoutW(extent.bounds.upper) - withoutW(extent.bounds.lower);
  return extent.keys.upper[kSizeAxis] * 4 > sides.x + sides.y + sides.z;
}

Histogram histogramOf(std::span<Item> items, const Grid& grid, size_t stride, WorkerPool& pool) {
  if (stride > 1 || !isLong(items)) return {items, grid, stride};
  Histogram whole({}, grid);
  for (const auto& part :
       mapPieces(items, pool, [&](std::span<Item> piece) { return Histogram(piece, grid); }))
    whole.add(*part);
  return whole;
}

size_t partition(std::span<Item> items, const Grid& grid, Plane plane, WorkerPool& pool) {
  if (!isLong(items)) return partitionPiece(items, grid, plane);
  std::vector<size_t> leftCounts(divideUp(items.size(), kPieceSize));
  pool.forEach(leftCounts.size(),
               [&](size_t piece) { leftCounts[piece] = partitionPiece(pieceOf(items, piece), grid, plane); });
  return joinFronts(items, leftCounts, pool);
}

std::pair<size_t, size_t> closestPair(size_t count, const auto& distance) {
  std::pair<size_t, size_t> closest{0, 1};
  float least = INFINITY;
  for (size_t j = 1; j < count; ++j) {
    for (size_t i = 0; i < j; ++i) {
      if (float d = distance(i, j); d < least) {
        least = d;
        closest = {i, j};
      }
    }
  }
  return closest;
}

uint32_t widestAxis(const Box& keys) {
  Float4 extent = keys.upper - keys.lower;
  uint32_t axis = extent.y > extent.x;
  return extent.z > extent[axis] ? 2 : axis;
}

// The axis that tells two boxes apart, and whether the second is lower on it.
std::pair<uint32_t, bool> orderOf(const Box& first, const Box& second) {
  Float4 a = Item(first, 0).key(), b = Item(second, 0).key();
  Float4 apart = abs(b - a);
  uint32_t axis = widestAxis({0, apart});
  if (2 * apart[axis] < apart[kSizeAxis]) axis = kSizeAxis;
  return {axis, b[axis] < a[axis]};
}

}  // namespace

Extent measure(std::span<Item> items, WorkerPool& pool) {
  if (!isLong(items)) return measurePiece(items);
  Extent whole;
  for (const auto& part : mapPieces(items, pool, measurePiece)) {
    whole.bounds.add(part->bounds);
    whole.keys.add(part->keys);
  }
  return whole;
}

std::optional<Split> splitByArea(std::span<Item> items, const Extent& extent, uint32_t leafShift,
                                 WorkerPool& pool) {
  if (items.size() == 2) {
    uint32_t axis = widestAxis(extent.keys);
    if (items[1].key()[axis] < items[0].key()[axis]) std::swap(items[0], items[1]);
    return Split{1, axis};
  }
  // A sample finds as good a plane, unless it could miss a large item. An odd stride seldom follows a mesh's
  // rows.
  size_t stride = hasLargeItem(extent) ? 1 : items.size() / kSamples | 1;
  Grid grid(extent.keys, items.size() / stride);
  std::optional<Plane> plane =
      histogramOf(items, grid, stride, pool).cheapestPlane(stride > 1 ? 0 : leafShift, hasLargeItem(extent));
  if (!plane) return std::nullopt;
  return Split{uint32_t(partition(items, grid, *plane, pool)), plane->axis};
}

Split splitByClustering(std::span<Item> items) {
  struct Cluster {
    Box bounds;
    uint64_t members;
  };
  std::array<Cluster, kMaxClustered> clusters;
  for (size_t i = 0; i < items.size(); ++i) clusters[i] = {items[i].bounds(), uint64_t{1} << i};
  for (size_t count = items.size(); count > 2; --count) {
    auto [first, second] = closestPair(count, [&](size_t i, size_t j) {
      Box common = clusters[i].bounds;
      common.add(clusters[j].bounds);
      return common.halfArea();
    });
    clusters[first].bounds.add(clusters[second].bounds);
    clusters[first].members |= clusters[second].members;
    clusters[second] = clusters[count - 1];
  }
  auto [axis, secondIsLeft] = orderOf(clusters[0].bounds, clusters[1].bounds);
  uint64_t left = clusters[secondIsLeft].members;
  uint32_t leftCount = 0;
  for (; left; left &= left - 1) std::swap(items[leftCount++], items[std::countr_zero(left)]);
  return {leftCount, axis};
}

Split splitEvenly(std::span<Item> items, const Box& keys, uint32_t leafShift) {
  uint32_t axis = widestAxis(keys);
  uint32_t leftCount = divideUp(items.size(), size_t{1} << leafShift) / 2 << leafShift;
  std::ranges::nth_element(items, items.begin() + leftCount, {},
                           [&](const Item& item) { return item.key()[axis]; });
  return {leftCount, axis};
}

}  // namespace rl::bvh
