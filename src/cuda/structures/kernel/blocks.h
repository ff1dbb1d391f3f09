// Access to the parts of a structure.
#pragma once

#include "abi/gpu_bvh.h"
#include "bvh/box.h"

namespace rl::cuda {

template <class Block>
Block& blockAt(abi::gpu::Header& structure, uint32_t index) {
  return reinterpret_cast<Block*>(&structure)[index];
}

inline const abi::gpu::Node& nodeAt(const abi::gpu::Header& structure, uint32_t index) {
  return reinterpret_cast<const abi::gpu::Node*>(&structure)[index];
}

inline bool isLeaf(const abi::gpu::Header& structure, uint32_t index) {
  return nodeAt(structure, index).firstRow & abi::gpu::kLeafMark;
}

inline abi::InstanceRecord& recordOf(abi::gpu::Header& structure, uint32_t instance) {
  return reinterpret_cast<abi::InstanceRecord*>(&structure + 1)[instance];
}

inline uint32_t innerSlotsOf(const abi::gpu::Node& node) { return node.origin[0] & 0xff; }
inline uint32_t usedSlotsOf(const abi::gpu::Node& node) { return node.origin[1] & 0xff; }

// Calls `visit(slot, block)`.
template <class Visit>
void forEachChild(const abi::gpu::Node& node, const Visit& visit) {
  uint32_t block = node.firstRow / abi::gpu::kRowsPerBlock;
  for (uint32_t used = usedSlotsOf(node); used; used &= used - 1) visit(__builtin_ctz(used), block++);
}

inline bvh::Box boundsOf(const abi::gpu::Node& node, uint32_t slot) {
  float scale = abi::gpu::scaleOf(node.origin[2]);
  auto side = [&](uint32_t upper) {
    auto plane = [&](uint32_t axis) {
      uint8_t steps = node.planes[axis][slot / 2][upper][slot % 2];
      return __builtin_bit_cast(float, node.origin[axis]) + steps * abi::gpu::kStep;
    };
    return bvh::Float4{plane(0), plane(1), plane(2), 0} / scale;
  };
  return {side(0), side(1)};
}

// The part of an instance leaf that follows the record's reference.
inline void refer(abi::gpu::InstanceLeaf& leaf, const abi::InstanceRecord& record) {
  leaf.bottom = record.bottom;
  leaf.mask = record.mask << 8 | abi::gpu::kLeafMark;
}

}  // namespace rl::cuda
