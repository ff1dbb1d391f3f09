// Prepares rays for the top level and for each instance that they enter, eight at a time.
#pragma once

#include "cpu/traversal/nodes.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Far limits stop here, short of the unused lanes of nodes.
constexpr float kFarthest = 0x1p127f;

struct RayGroup {
  Float8 origin[3], tMin, direction[3], tMax;
};

// The far limit is the committed hit's distance.
inline RayGroup loadWorldRays(Slots slots, const uint32_t* rays) {
  Columns from = loadColumns([&](size_t i) { return slots[rays[i]].query.ray.origin; });
  Columns along = loadColumns([&](size_t i) { return slots[rays[i]].query.ray.direction; });
  auto tMax = gather<Float8>([&](size_t i) { return slots[rays[i]].query.committed.t; });
  return {{from.x, from.y, from.z}, from.w, {along.x, along.y, along.z}, tMax};
}

// Shaders repeat this arithmetic, so its order is fixed. `rowOf(axis)` gives each ray's row of its matrix.
inline RayGroup toObjectSpace(const RayGroup& world, const auto& rowOf) {
  RayGroup object = world;
  const Float8 *origin = world.origin, *direction = world.direction;
  for (size_t axis = 0; axis < 3; ++axis) {
    auto [x, y, z, shift] = rowOf(axis);
    object.origin[axis] = fma(x, origin[0], fma(y, origin[1], fma(z, origin[2], shift)));
    object.direction[axis] = fma(x, direction[0], fma(y, direction[1], z * direction[2]));
  }
  return object;
}

// Returns the rays that are finite and have a direction and a range. For those no box test can meet a NaN.
inline LaneSet prepareForBoxes(const RayGroup& rays, BoxRays& result) {
  using shaderlib::greater;
  Int8 isValid = greater(Float8(0), rays.tMin) <= rays.tMax, moves = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    Float8 origin = rays.origin[axis], direction = rays.direction[axis];
    // A zero component, of either sign, becomes the least that keeps the offset finite.
    Float8 length = greater(greater(abs(origin), Float8(1)) * 0x1p-126f, abs(direction));
    result.scale[axis] = 1 / __builtin_elementwise_copysign(length, direction + 0);
    result.offset[axis] = -origin * result.scale[axis];
    isValid &= abs(result.offset[axis]) + length < kInfinity;
    moves |= direction != 0;
  }
  // Neither limit may be negative or -0, or it would not order as an integer.
  result.tMin = greater(rays.tMin, Float8(0));
  result.tMax = shaderlib::lesser(abs(rays.tMax), Float8(kFarthest));
  return signsOf(isValid & moves);
}

inline void storeBoxRays(Slots slots, const uint32_t* rays, Level level, const BoxRays& from) {
  storeColumns({from.scale[0], from.scale[1], from.scale[2], from.tMin},
               [&](size_t i) { return slots[rays[i]].boxRays[level].scale; });
  storeColumns({from.offset[0], from.offset[1], from.offset[2], from.tMax},
               [&](size_t i) { return slots[rays[i]].boxRays[level].offset; });
}

// What eight TriangleRays hold besides their origins.
struct TriangleRays {
  Float8 slopeX, slopeY, directionZ;
  Int8 rows;
};

// `origin` gets the rays' origins, rotated as their directions are.
inline TriangleRays prepareForTriangles(const RayGroup& object, Float8 (&origin)[3]) {
  const Float8* direction = object.direction;
  Float8 x = abs(direction[0]), y = abs(direction[1]), z = abs(direction[2]);
  Int8 alongX = x >= shaderlib::greater(y, z), alongY = y >= z;
  auto rotated = [&](const Float8* v, size_t axis) {
    return select(alongX, v[(axis + 1) % 3], select(alongY, v[(axis + 2) % 3], v[axis]));
  };
  constexpr int32_t kRow = sizeof(abi::TriangleLeaf::corners[0]);
  Int8 rows = alongX < 0 ? Int8(kRow * 0x000201) : alongY < 0 ? Int8(kRow * 0x010002) : Int8(kRow * 0x020100);
  Float8 directionZ = rotated(direction, 2);
  Float8 slopeX = rotated(direction, 0) / -directionZ, slopeY = rotated(direction, 1) / -directionZ;
  for (size_t axis = 0; axis < 3; ++axis) origin[axis] = rotated(object.origin, axis);
  return {slopeX, slopeY, directionZ, rows};
}

inline void storeTriangleRays(Slots slots, const uint32_t* rays, const RayGroup& object) {
  Float8 origin[3];
  const auto [slopeX, slopeY, directionZ, rows] = prepareForTriangles(object, origin);
  storeColumns({origin[0], origin[1], origin[2], slopeX},
               [&](size_t i) { return &slots[rays[i]].triangleRay.sheared.origin; });
  storeColumns({slopeY, directionZ, bitCast<Float8>(rows), 0},
               [&](size_t i) { return &slots[rays[i]].triangleRay.sheared.slopeY; });
}

// These two fill eight slots, and return the rays that can hit anything.

inline LaneSet prepareForTop(Slots slots, const uint32_t* rays) {
  BoxRays boxRays;
  LaneSet valid = prepareForBoxes(loadWorldRays(slots, rays), boxRays);
  storeBoxRays(slots, rays, kTop, boxRays);
  return valid;
}

inline LaneSet prepareForBottom(Slots slots, const uint32_t* rays, const auto& instanceOf) {
  RayGroup object = toObjectSpace(loadWorldRays(slots, rays), [&](size_t axis) {
    return loadColumns([&](size_t i) { return instanceOf(i)->info.worldToObject + 4 * axis; });
  });
  const Float8 *origin = object.origin, *direction = object.direction;
  storeColumns({origin[0], origin[1], origin[2], origin[2]},
               [&](size_t i) { return slots[rays[i]].query.objectRay.origin; });
  storeColumns({direction[0], direction[1], direction[2], direction[2]},
               [&](size_t i) { return slots[rays[i]].query.objectRay.direction; });
  storeTriangleRays(slots, rays, object);
  BoxRays boxRays;
  LaneSet valid = prepareForBoxes(object, boxRays);
  storeBoxRays(slots, rays, kBottom, boxRays);
  return valid;
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
