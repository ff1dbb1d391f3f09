// Which primitives a ray may hit, and which of those it must ask a shader about.
//
// Functions are static because the CPU traverser includes them once for each instruction set.
#pragma once

#include <stdint.h>

#include "abi/bvh.h"
#include "abi/query.h"

namespace rl::shaderlib {

static constexpr bool entersInstance(uint32_t rayMask, uint32_t instanceMask) {
  return (rayMask & instanceMask & 0xff) != 0;
}

// Either the ray or its pipeline may ask for it.
static constexpr bool skipsLeaves(uint32_t rayFlags, abi::ChildKind kind) {
  rayFlags |= rayFlags >> abi::kPipelineFlagsShift;
  return (rayFlags & (kind == abi::kChildBox ? abi::kRaySkipProcedural : abi::kRaySkipTriangles)) != 0;
}

// The ray overrides the instance, which overrides the geometry.
static constexpr bool isOpaque(uint32_t rayFlags, uint32_t instanceFlags, uint32_t geometryFlags) {
  if (rayFlags & (abi::kRayOpaque | abi::kRayNoOpaque)) return rayFlags & abi::kRayOpaque;
  if (instanceFlags & (abi::kInstanceOpaque | abi::kInstanceNoOpaque))
    return instanceFlags & abi::kInstanceOpaque;
  return geometryFlags & abi::kGeometryOpaque;
}

static constexpr bool isCulledByOpacity(uint32_t rayFlags, bool opaque) {
  return rayFlags & (abi::kRayCullNoOpaque >> uint32_t{opaque});
}
static_assert(abi::kRayCullNoOpaque >> 1 == abi::kRayCullOpaque);

// `alongNormal` is whether the ray runs along cross(v1 - v0, v2 - v0), in object space.
static constexpr bool isBackFace(uint32_t instanceFlags, bool alongNormal) {
  return alongNormal != ((instanceFlags & abi::kInstanceFlipFacing) != 0);
}

static constexpr bool isCulledByFacing(uint32_t rayFlags, uint32_t instanceFlags, bool backFace) {
  return (rayFlags & (abi::kRayCullFrontFacing >> uint32_t{backFace})) &&
         !(instanceFlags & abi::kInstanceCullDisable);
}
static_assert(abi::kRayCullFrontFacing >> 1 == abi::kRayCullBackFacing);

// Of two triangles at one distance, the lower instance, then geometry, then primitive wins. Instance records
// lie in the order of their indices.
static constexpr bool winsTie(const abi::Hit& hit, const abi::Hit& other) {
  if (hit.instance != other.instance) return hit.instance < other.instance;
  if (hit.geometry != other.geometry) return hit.geometry < other.geometry;
  return hit.primitive < other.primitive;
}

// Of a triangle that is no further than the committed hit.
static constexpr bool beats(const abi::Hit& hit, const abi::Hit& committed, uint32_t status) {
  return hit.t < committed.t || (status == abi::kCommittedTriangle && winsTie(hit, committed));
}

// Whether a triangle that is no further than the committed hit is neither culled nor beaten by it.
static constexpr bool triangleCounts(uint32_t rayFlags, uint32_t instanceFlags, const abi::Hit& hit,
                                     const abi::Hit& committed, uint32_t status) {
  if (isCulledByOpacity(rayFlags, hit.flags & abi::kHitOpaque) ||
      isCulledByFacing(rayFlags, instanceFlags, hit.flags & abi::kHitBackFace))
    return false;
  return beats(hit, committed, status);
}

}  // namespace rl::shaderlib
