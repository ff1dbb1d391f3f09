// The layout of an acceleration structure on a GPU: an 8-wide tree of 64-byte blocks that holds no address of
// its own. The header comes first, then a top level's instance records, then the blocks.
//
// Every block is four rows of 16 bytes. In nodes, triangle pairs and boxes the first three are x, y and z, so
// a ray rotates the axes by the order in which it loads them.
#pragma once

#include <stdint.h>

#include "abi/bvh.h"
#include "abi/query.h"

namespace rl::abi::gpu {

constexpr uint32_t kRowSize = 16;
constexpr uint32_t kRowsPerBlock = 4;
constexpr uint32_t kBlockSize = kRowsPerBlock * kRowSize;

// The most nodes on a path through one level. The builder guarantees it.
constexpr uint32_t kMaxDepth = 22;

// The children of one node that a ray has yet to visit.
struct alignas(8) Group {
  uint32_t firstRow;  // of the children, which are consecutive blocks; from the start of the structure
  uint32_t bits;
};

// Fields of Group::bits. Bit s of a mask is slot s, but in the waiting mask it is slot s ^ octant, so that
// the nearest child is the highest bit. Bit a of the octant is set if the ray ascends along axis a.
constexpr uint32_t kGroupOctantMask = 7;
constexpr uint32_t kGroupInTop = 8;
constexpr uint32_t kGroupInnerShift = 8;
constexpr uint32_t kGroupUsedShift = 16;
constexpr uint32_t kGroupWaitingShift = 24;

struct alignas(256) Header {
  Group root;               // where rays start; nothing waits in that of a bottom level
  ChildKind leafKind;       // kChildTriangles, kChildBox or kChildInstance
  uint32_t primitiveCount;  // inactive ones included
  uint32_t geometryCount;
  uint32_t depth;
  // The blocks at depth d are levels[d] to levels[d + 1], from the start of the structure. The root node is
  // alone at depth 0, and levels[depth + 1] is the number of blocks in use.
  uint32_t levels[kMaxDepth + 2];
  float lower[3], upper[3];
};

constexpr uint64_t sizeOf(const Header& header) {
  return uint64_t{header.levels[header.depth + 1]} * kBlockSize;
}

constexpr uint32_t kBottomRootRow = sizeof(Header) / kRowSize;

// A node's planes lie on a grid with one step for all axes. Its own unit of length is 2^24
// steps, so a plane's byte is also its position as a half-precision number.
constexpr float kStep = 0x1p-24f;
constexpr uint32_t kLastPlane = 255;

// Bit a of a slot's number is set if its child lies towards the upper end of axis a.
struct alignas(kBlockSize) Node {
  uint8_t planes[3][4][2][2];  // [axis][slot / 2][lower, upper][slot % 2], in steps from the origin
  // Floats in the node's unit. Their lowest bits double as the mask of slots that hold nodes, the mask of
  // used slots, and the scale.
  uint32_t origin[3];
  uint32_t firstRow;
};

// The scale turns lengths into a node's unit. Only these leading bits of it are kept, after the sign.
constexpr uint32_t kScaleBits = 10;
constexpr uint32_t kScaleShift = 31 - kScaleBits;

inline float scaleOf(uint32_t originZ) {
  return __builtin_fabsf(__builtin_bit_cast(float, originZ << kScaleShift));
}

// A leaf's last word has this bit, and a node's never does.
constexpr uint32_t kLeafMark = 1;

// The triangles abc and cda. One without a partner has d = a.
struct alignas(kBlockSize) PairLeaf {
  float corners[3][4];     // [axis][a, b, c, d]
  uint32_t geometry;       // a geometry word
  uint32_t primitives[2];  // primitive words
  uint32_t mark = kLeafMark;
};

struct alignas(kBlockSize) BoxLeaf {
  float sides[3][4];  // [axis][lower, upper, unused, unused]
  uint32_t geometry;
  uint32_t primitive;
  uint32_t padding;
  uint32_t mark = kLeafMark;
};

// An instance word is the instance's index, with its flags above.
constexpr uint32_t kInstanceFlagsShift = 24;
constexpr uint32_t kInstanceIndexMask = (1 << kInstanceFlagsShift) - 1;
constexpr uint32_t kInstanceOfBoxes = 1u << 31;

// Repeats what a ray needs of an InstanceRecord.
struct alignas(kBlockSize) InstanceLeaf {
  float worldToObject[12];
  uint64_t bottom;
  uint32_t instance;  // an instance word
  uint32_t mask;      // shifted left by 8, with kLeafMark
};

static_assert(sizeof(Node) == kBlockSize && sizeof(PairLeaf) == kBlockSize);
static_assert(sizeof(BoxLeaf) == kBlockSize && sizeof(InstanceLeaf) == kBlockSize);

constexpr uint64_t recordOffset(uint64_t instance) {
  return sizeof(Header) + instance * sizeof(InstanceRecord);
}

}  // namespace rl::abi::gpu
