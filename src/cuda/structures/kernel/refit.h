// Brings leaves up to date with the input, and then nodes with their children.
#pragma once

#include "cuda/structures/kernel/collapse.h"

namespace rl::cuda {

// Nodes reach no further, and have no finer step, so that their scale is a normal float with room to spare.
constexpr float kFarthest = 0x1p100f;
constexpr float kFinestStep = 0x1p-80f;

inline bvh::Box refit(const Job& job, abi::gpu::PairLeaf& leaf) {
  bvh::PairCorners corners = bvh::cornersOf(job.sources[leaf.geometry & abi::kGeometryIndexMask].triangles,
                                            {leaf.primitives[0], leaf.primitives[1]});
  for (uint32_t axis = 0; axis < 3; ++axis) {
    bvh::Float4 row{corners.a[axis], corners.b[axis], corners.c[axis], corners.d[axis]};
    __builtin_memcpy(leaf.corners[axis], &row, sizeof row);
  }
  return corners.bounds();
}

inline bvh::Box refit(const Job& job, abi::gpu::BoxLeaf& leaf) {
  bvh::Box box =
      bvh::withMargin(bvh::boxAt(job.sources[leaf.geometry & abi::kGeometryIndexMask].boxes, leaf.primitive));
  for (uint32_t axis = 0; axis < 3; ++axis)
    leaf.sides[axis][0] = box.lower[axis], leaf.sides[axis][1] = box.upper[axis];
  return box;
}

inline bvh::Box refit(const Job& job, abi::gpu::InstanceLeaf& leaf) {
  using namespace abi::gpu;
  uint32_t index = leaf.instance & kInstanceIndexMask;
  const abi::InstanceRecord& record = recordOf(*job.structure, index);
  __builtin_memcpy(leaf.worldToObject, record.info.worldToObject, sizeof leaf.worldToObject);
  leaf.instance = (index | record.info.flags << kInstanceFlagsShift) & ~kInstanceOfBoxes;
  if (record.mask && reinterpret_cast<const Header*>(record.bottom)->leafKind == abi::kChildBox)
    leaf.instance |= kInstanceOfBoxes;
  refer(leaf, record);
  return job.instanceBounds[index];
}

inline bvh::Box withinReach(const bvh::Box& box) {
  auto clamp = [](bvh::Float4 v) { return bvh::min(bvh::max(bvh::withoutW(v), -kFarthest), kFarthest); };
  return {clamp(box.lower), clamp(box.upper)};
}

// The bits of a float that is a little less than `value`, and whose lowest `count` bits are `ending`.
inline uint32_t endingIn(float value, uint32_t ending, uint32_t count) {
  if (__builtin_fabsf(value) < 0x1p-40f) value = -0x1p-40f;
  uint32_t bits = __builtin_bit_cast(uint32_t, value) >> count << count | ending;
  if (__builtin_bit_cast(float, bits) < value) return bits;
  return value < 0 ? bits + (1 << count) : bits - (1 << count);
}

// Sets a node's origin and scale, and converts points to its steps.
class NodeGrid {
 public:
  NodeGrid(abi::gpu::Node& node, const bvh::Box& bounds) {
    float largest = bvh::largestOfXyz(bvh::max(bvh::abs(bounds.lower), bvh::abs(bounds.upper)));
    float step = bvh::largestOfXyz({bvh::largestOfXyz(bounds.upper - bounds.lower) / abi::gpu::kLastPlane,
                                    largest * 0x1p-23f, kFinestStep});
    uint32_t scaleBits = __builtin_bit_cast(uint32_t, abi::gpu::kStep / step) >> abi::gpu::kScaleShift;
    do {
      scale_ = abi::gpu::scaleOf(scaleBits);
      bvh::Float4 lower = bounds.lower * scale_;
      node.origin[0] = endingIn(lower.x, innerSlotsOf(node), abi::kNodeWidth);
      node.origin[1] = endingIn(lower.y, usedSlotsOf(node), abi::kNodeWidth);
      node.origin[2] = endingIn(lower.z, scaleBits--, abi::gpu::kScaleBits);
      origin_ = bvh::loadXyz(node.origin);
    } while (bvh::largestOfXyz(stepsTo(bounds.upper)) > abi::gpu::kLastPlane);
  }

  bvh::Float4 stepsTo(bvh::Float4 point) const {
    return __builtin_elementwise_fma(point, bvh::Float4(scale_), -origin_) / abi::gpu::kStep;
  }

 private:
  bvh::Float4 origin_ = 0;
  float scale_;
};

inline bvh::Box& blockBounds(const Job& job, uint32_t block) {
  return job.blockBounds[block - job.structure->levels[0]];
}

inline bvh::Box refit(const Job& job, abi::gpu::Node& node) {
  bvh::Box bounds;
  forEachChild(node, [&](uint32_t, uint32_t block) { bounds.add(blockBounds(job, block)); });
  NodeGrid grid(node, bounds.isEmpty() ? bvh::Box{0, 0} : withinReach(bounds));
  auto setPlanes = [&](uint32_t slot, bvh::Float4 lower, bvh::Float4 upper) {
    for (uint32_t axis = 0; axis < 3; ++axis) {
      node.planes[axis][slot / 2][0][slot % 2] = uint8_t(__builtin_floorf(lower[axis]));
      node.planes[axis][slot / 2][1][slot % 2] = uint8_t(__builtin_ceilf(upper[axis]));
    }
  };
#pragma unroll
  for (uint32_t slot = 0; slot < kNodeWidth; ++slot) setPlanes(slot, abi::gpu::kLastPlane, 0);
  forEachChild(node, [&](uint32_t slot, uint32_t block) {
    if (blockBounds(job, block).isEmpty()) return;
    bvh::Box box = withinReach(blockBounds(job, block));
    setPlanes(slot, grid.stepsTo(box.lower), grid.stepsTo(box.upper));
  });
  return bounds;
}

inline bvh::Box refitLeaf(const Job& job, uint32_t block) {
  abi::gpu::Header& structure = *job.structure;
  bvh::Box box =
      job.leafKind == abi::kChildTriangles ? refit(job, blockAt<abi::gpu::PairLeaf>(structure, block))
      : job.leafKind == abi::kChildBox     ? refit(job, blockAt<abi::gpu::BoxLeaf>(structure, block))
                                           : refit(job, blockAt<abi::gpu::InstanceLeaf>(structure, block));
  return box.isEmpty() ? bvh::Box() : box;
}

// Rays start at a lone instance rather than at the node above it.
inline abi::gpu::Group rootGroupOf(const abi::gpu::Header& header) {
  using namespace abi::gpu;
  if (header.leafKind != abi::kChildInstance) return {};
  bool lone = header.depth == 1 && header.levels[2] == header.levels[1] + 1;
  return {header.levels[lone] * kRowsPerBlock,
          1 << kGroupWaitingShift | 1 << kGroupUsedShift | uint32_t{!lone} << kGroupInnerShift | kGroupInTop};
}

inline void refitAll(Team& team) {
  team.forEachSlot([&](const Job& job, uint32_t slot) {
    const abi::gpu::Header& header = *job.structure;
    for (uint32_t block = header.levels[1] + slot; block < header.levels[header.depth + 1];
         block += job.slotCount)
      if (isLeaf(header, block)) blockBounds(job, block) = refitLeaf(job, block);
  });
  for (uint32_t depth = team.control().deepestBlock + 1; depth-- > 0;) {
    forEachBlockAt(team, depth, [&](const Job& job, uint32_t block) {
      abi::gpu::Header& header = *job.structure;
      if (isLeaf(header, block)) return;
      bvh::Box bounds = blockBounds(job, block) = refit(job, blockAt<abi::gpu::Node>(header, block));
      if (depth != 0) return;
      header.root = rootGroupOf(header);
      for (uint32_t axis = 0; axis < 3; ++axis)
        header.lower[axis] = bounds.lower[axis], header.upper[axis] = bounds.upper[axis];
    });
  }
}

}  // namespace rl::cuda
