#include "bvh/build.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <new>

#include "bvh/leaves.h"
#include "bvh/micromap_section.h"
#include "bvh/nodes.h"
#include "bvh/plan.h"
#include "bvh/structure.h"
#include "support/align.h"

namespace rl::bvh {
namespace {

using abi::kBlockSize;

constexpr size_t kCacheLine = 64;

// The room that an input's kind and counts call for.
struct Layout : Contents {
  explicit Layout(const BuildInput& input) : Contents(input), micromapBytes(micromapSectionSize(input)) {}

  size_t recordBytes(size_t records) const {
    return hasTriangles() ? 0 : records << abi::kChildUnitShift[leafKind];
  }

  // A node that has a node below it is full, so L leaves have at most 4L/7 + 1 nodes. A balanced tree has
  // full leaves and so needs 0.4 blocks for each triangle; the rest is for trees that follow areas.
  size_t maxBlocks() const { return hasTriangles() ? std::min(count, count / 2 + 8) : count * 4 / 7 + 1; }

  size_t instanceBoundsBytes() const { return isTop() ? count * sizeof(Box) : 0; }

  Sizes sizes() const {
    return {sizeof(abi::StructureHeader) + alignUp(recordBytes(count), kBlockSize) +
                maxBlocks() * kBlockSize + micromapBytes,
            kCacheLine + instanceBoundsBytes() + count * (sizeof(Item) + sizeof(Fork)),
            kCacheLine + instanceBoundsBytes()};
  }

  size_t micromapBytes;
};

std::byte* alignedStart(std::span<std::byte> scratch) {
  return scratch.data() + -reinterpret_cast<uintptr_t>(scratch.data()) % kCacheLine;
}

std::unique_ptr<Leaves> leavesFor(const BuildInput& input, const Layout& layout, std::byte* body,
                                  std::byte* scratch, WorkerPool& pool) {
  if (layout.isTop()) return instanceLeaves(input, body, reinterpret_cast<Box*>(scratch), pool);
  return layout.hasTriangles() ? triangleLeaves(input, body) : boxLeaves(input, body);
}

// `room` has one item for each primitive.
std::span<Item> gatherItems(const Leaves& leaves, std::span<Item> room, WorkerPool& pool) {
  if (room.size() <= kPieceSize) return room.first(leaves.gather(0, room.size(), room.data()));
  std::vector<size_t> counts(divideUp(room.size(), kPieceSize));
  pool.forEach(counts.size(), [&](size_t i) {
    std::span<Item> piece = pieceOf(room, i);
    counts[i] = leaves.gather(i * kPieceSize, piece.size(), piece.data());
  });
  return room.first(joinFronts(room, counts, pool));
}

// Settles for less only where a tree would overflow the storage or the traverser's stack.
Plan planWithinLimits(std::span<Item> items, std::span<Fork> forks, const Layout& layout, WorkerPool& pool) {
  // A lone triangle takes a leaf, and a lone box a node to test it.
  if (items.size() == 1) return {.blocks = !layout.isTop()};
  uint32_t leafShift = layout.hasTriangles() ? std::countr_zero(abi::kPairsPerLeaf) : 0;
  uint32_t maxWaiting = layout.isTop() ? abi::kMaxWaitingInTop : abi::kMaxWaitingInBottom;
  Plan plan;
  for (Goal goal : {Goal::Speed, Goal::Size, Goal::Balance}) {
    plan = planTree(items, forks, {leafShift, layout.hasTriangles(), goal}, pool);
    if (plan.blocks <= layout.maxBlocks() && plan.waiting <= maxWaiting) break;
  }
  return plan;
}

abi::StructureHeader& makeEmpty(std::byte* structure, abi::ChildKind leafKind) {
  std::memset(structure, 0, sizeof(abi::StructureHeader));
  auto& header = *reinterpret_cast<abi::StructureHeader*>(structure);
  header.root = abi::kChildNone;
  header.leafKind = leafKind;
  header.size = sizeof header;
  std::ranges::fill(header.lower, kInfinity);
  std::ranges::fill(header.upper, -kInfinity);
  return header;
}

// The message is short enough to need no memory.
Status whileMemoryLasts(const auto& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error{ErrorKind::OutOfMemory, "out of memory"};
  }
}

void buildTree(const BuildInput& input, const Layout& layout, std::byte* structure, std::byte* scratch,
               WorkerPool& pool) {
  std::byte* body = bodyOf(structure);
  std::unique_ptr<Leaves> leaves = leavesFor(input, layout, body, scratch, pool);
  std::span<Item> items = gatherItems(
      *leaves, {reinterpret_cast<Item*>(scratch + layout.instanceBoundsBytes()), layout.count}, pool);

  size_t recordBytes = layout.recordBytes(layout.isTop() ? layout.count : items.size());
  size_t firstBlock = alignUp(recordBytes, kBlockSize);
  std::memset(body + recordBytes, 0, firstBlock - recordBytes);
  abi::StructureHeader& header = makeEmpty(structure, layout.leafKind);
  header.size += firstBlock;
  header.primitiveCount = layout.count;
  header.geometryCount = input.geometries.size();

  if (!items.empty()) {
    std::span forks(reinterpret_cast<Fork*>(items.data() + items.size()), items.size());
    Plan plan = planWithinLimits(items, forks, layout, pool);
    header.root = linkTree({items, forks, plan.root, layout.leafKind}, *leaves, body, firstBlock, pool);
    header.size += size_t{plan.blocks} * kBlockSize;
  }
  refitTree(structure, *leaves, pool);
}

}  // namespace

Sizes sizesOf(const BuildInput& input) { return Layout(input).sizes(); }

Status build(const BuildInput& input, std::span<std::byte> storage, std::span<std::byte> scratch,
             WorkerPool& pool) {
  Layout layout(input);
  RL_TRY(checkInput(input));
  RL_TRY(checkStorage(storage, layout.sizes().storage));
  RL_TRY(checkScratch(scratch.size(), layout.sizes().buildScratch));
  Status status = whileMemoryLasts([&] {
    // The pool sets the floating-point mode.
    pool.share(1, [&] { buildTree(input, layout, storage.data(), alignedStart(scratch), pool); });
    return addMicromapSection(input, storage.data());
  });
  if (!status) makeEmpty(storage.data(), layout.leafKind);
  return status;
}

Status update(const BuildInput& input, const std::byte* source, std::span<std::byte> destination,
              std::span<std::byte> scratch, WorkerPool& pool) {
  Layout layout(input);
  RL_TRY(checkInput(input));
  RL_TRY(checkScratch(scratch.size(), layout.sizes().updateScratch));
  const abi::StructureHeader& header = headerOf(source);
  if (header.leafKind != layout.leafKind || header.primitiveCount != layout.count ||
      header.geometryCount != input.geometries.size())
    return mismatchedUpdate();
  RL_TRY(copy(source, destination));
  std::byte* structure = destination.data();
  return whileMemoryLasts([&] {
    pool.share(1, [&] {
      refitTree(structure, *leavesFor(input, layout, bodyOf(structure), alignedStart(scratch), pool), pool);
    });
    return updateMicromapSection(input, structure);
  });
}

}  // namespace rl::bvh
