// The layout of an acceleration structure: an 8-wide tree that holds no address of its own.
//
// A header comes first. The body follows it: the box or instance records, then blocks (nodes and triangle
// leaves).
#pragma once

#include <stdint.h>

#include "abi/query.h"

namespace rl::abi {

constexpr uint32_t kNodeWidth = 8;
constexpr uint32_t kBlockSize = 256;

// The values of these two sets of flags are Vulkan's.
enum GeometryFlag : uint32_t {
  kGeometryOpaque = 1,
  kGeometryNoDuplicateAnyHit = 2,
  kGeometryHasMicromap = 0x80,  // the builder's own
};

enum InstanceFlag : uint32_t {
  kInstanceCullDisable = 1,
  kInstanceFlipFacing = 2,
  kInstanceOpaque = 4,
  kInstanceNoOpaque = 8,
  kInstanceTwoStateMicromaps = 0x10,
  kInstanceNoMicromaps = 0x20,
};

// A child is `index << kChildIndexShift | kind`, and lies `index << kChildUnitShift[kind]` bytes into the
// body.
using Child = uint32_t;

// Odd kinds belong to a top level.
enum ChildKind : uint32_t {
  kChildBottomNode,
  kChildTopNode,
  kChildTriangles,
  kChildNone,
  kChildBox,
  kChildInstance,
};

constexpr uint32_t kChildKindMask = 7;
constexpr uint32_t kChildIndexShift = 3;
constexpr uint8_t kChildUnitShift[] = {8, 8, 8, 0, 3, 7};

// The most children that can wait for a visit at once, in each level. The builder guarantees these.
constexpr uint32_t kMaxWaitingInBottom = 144;
constexpr uint32_t kMaxWaitingInTop = 96;

// The builder widens each box by this fraction of its largest coordinate, for rounding errors in the tests.
constexpr float kBoxMargin = 0x1p-21f;

struct alignas(kBlockSize) StructureHeader {
  Child root;  // kChildNone if it holds nothing
  ChildKind leafKind;
  uint64_t size;            // of header and body
  uint32_t primitiveCount;  // inactive ones included
  uint32_t geometryCount;
  float lower[3], upper[3];
  uint64_t micromaps;  // the offset of the section that abi/micromap.h describes, or 0
};

struct alignas(64) Node {
  float planes[3][2][kNodeWidth];  // [axis][lower, upper][lane]; an unused lane lies at infinity
  Child children[kNodeWidth];
  // For each octant (bit a is set if the ray descends along axis a), the lanes from far to near, four bits
  // each from the lowest.
  uint32_t order[8];
};

// A geometry word is the geometry's index, with its flags above.
constexpr uint32_t kGeometryFlagsShift = 24;
constexpr uint32_t kGeometryIndexMask = (1 << kGeometryFlagsShift) - 1;

// A primitive word is the triangle's index, with its rotation r above: corner k here is corner (k + r) % 3
// there.
constexpr uint32_t kRotationShift = 30;
constexpr uint32_t kPrimitiveIndexMask = (1 << kRotationShift) - 1;
constexpr uint32_t kNoPrimitive = ~0u;

constexpr uint32_t kPairsPerLeaf = 4;

// Pair p is two triangles that share an edge, abc in lane p and cda in lane p + 4. So a lane's third corner
// is the first corner of lane ^ 4. A triangle without a partner has d = a, and an unused pair is NaN.
struct alignas(64) TriangleLeaf {
  float corners[3][2][2 * kPairsPerLeaf];  // [axis][first, second][lane]
  uint32_t primitives[2 * kPairsPerLeaf];
  uint32_t geometries[2 * kPairsPerLeaf];
};

// Its bounds are those that its parent holds.
struct BoxRecord {
  uint32_t geometry;  // a geometry word
  uint32_t primitive;
};

// Records are in the order of the build's input.
struct alignas(64) InstanceRecord {
  InstanceInfo info;
  uint64_t bottom;  // the address of a StructureHeader, or 0
  uint32_t mask;    // 0 if no ray can enter
  uint32_t padding;
};

static_assert(sizeof(Node) == kBlockSize && sizeof(TriangleLeaf) == kBlockSize);
static_assert(sizeof(BoxRecord) == 1 << kChildUnitShift[kChildBox]);
static_assert(sizeof(InstanceRecord) == 1 << kChildUnitShift[kChildInstance]);

// Functions are static because the traverser includes them once for each instruction set.

static constexpr ChildKind kindOf(Child child) { return ChildKind(child & kChildKindMask); }

static constexpr bool isNode(Child child) { return kindOf(child) <= kChildTopNode; }

static constexpr uint64_t offsetOf(Child child) {
  return uint64_t{child >> kChildIndexShift} << kChildUnitShift[kindOf(child)];
}

static constexpr Child childAt(ChildKind kind, uint64_t offset) {
  return Child(offset >> kChildUnitShift[kind]) << kChildIndexShift | kind;
}

}  // namespace rl::abi
