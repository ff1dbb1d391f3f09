// What one ray needs on a GPU: a slot and a stack. Neither needs any initial content but the query's fields.
#pragma once

#include <stdint.h>

#include "abi/gpu_bvh.h"
#include "abi/query.h"
#include "shaderlib/intersection.h"

namespace rl::cuda {

// A ray in one level's space, with the axes rotated so that z is the direction's longest.
struct LevelRay {
  shaderlib::ShearedRay sheared;
  float pace[3];          // distance along the ray for a unit along each axis; exact in half precision
  uint32_t axes[3];       // the unrotated axes that are now x, y and z
  uint32_t nearBytes[3];  // select the planes that the ray meets first from a word of Node::planes
  uint32_t slotBits[2];   // byte s is slot s's bit in a waiting mask
  uint32_t groupBits;     // the octant and the level
};

// Only constant offsets reach into it, so a slot in a local variable becomes registers.
struct Slot {
  abi::QueryRecord query;
  LevelRay ray;
  uint32_t depth;      // of the stack
  uint64_t structure;  // that `ray` is in
  abi::gpu::Group group;
  uint32_t instance;  // an instance word
  uint32_t row;       // where the block in hand starts
  uint32_t visit;     // what to do with that block
};

struct Stack {
  using Entry = uint32_t __attribute__((ext_vector_type(2)));  // a group
  Entry groups[2 * abi::gpu::kMaxDepth];
};

}  // namespace rl::cuda
