// Prepares a ray for the top level and for each instance that it enters.
#pragma once

#include "cpu/traversal/slot.h"
#include "shaderlib/candidates.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

constexpr uint32_t kRowBytes = sizeof(Float8);
constexpr uint32_t kAxisBytes = 2 * kRowBytes;

inline const std::byte* bodyOf(const abi::StructureHeader* header) {
  return reinterpret_cast<const std::byte*>(header + 1);
}

// The largest of the first three lanes, in those three.
inline Float4 largestOfXyz(Float4 v) { return shaderlib::greater(shaderlib::greater(v, v.yzxx), v.zxyy); }

// Fails for a ray that is not finite or has no direction. After that no box test can meet a NaN.
[[gnu::always_inline]] inline bool prepareForBoxes(BoxRay& ray, Float4 origin, Float4 direction) {
  // Bending the ray by less than the margin avoids dividing by zero, and treats -0 as +0.
  Int4 descends = direction < 0;
  Float4 size = 1 / shaderlib::greater(largestOfXyz(abs(direction)) * 0x1p-27f, abs(direction));
  Float4 scale = descends ? -size : size;
  Float4 offset = -origin * scale, margin = largestOfXyz(abs(origin)) * abi::kBoxMargin * size;
  ray.scale = scale;
  ray.nearOffset = offset - margin;
  ray.farOffset = offset + margin;

  uint32_t octant = signsOf(descends) & 7;
  uint32_t sides = (octant * 0x4081 & 0x010101) * kRowBytes;  // one byte for each axis
  uint32_t nearRows = sides + (kAxisBytes << 8 | 2 * kAxisBytes << 16);
  store(ray.nearRows, nearRows | octant << 24);
  store(ray.farRows, nearRows ^ 0x010101 * kRowBytes);
  return (signsOf((abs(offset) + margin < kInfinity) & (size > 0)) & 7) == 7;
}

inline void prepareForTriangles(TriangleRay& ray, const abi::Ray& objectRay, Float4 direction) {
  Float4 length = abs(direction);
  uint32_t z = __builtin_ctz(signsOf(length == largestOfXyz(length)) | 4);
  uint32_t x = 0b00'10'01 >> 2 * z & 3, y = 0b01'00'10 >> 2 * z & 3;
  const float *o = objectRay.origin, *d = objectRay.direction;
  ray.sheared = {{o[x], o[y], o[z]}, -d[x] / d[z], -d[y] / d[z], d[z]};
  store(ray.rows, (x | y << 8 | z << 16) * kAxisBytes);
}

// Leaves the root on the stack, unless the ray cannot hit anything.
inline void start(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  query.committed = {.t = query.ray.tMax};
  presumeDone(slot);
  setStatus(slot, abi::kCommittedNothing);
  slot.tMin = shaderlib::greater(query.ray.tMin, 0.f);
  slot.tMax = query.ray.tMax + 0.f;  // -0 would not order as an integer
  slot.depth = 0;
  push(slot, abi::kChildNone);

  BoxRay& ray = slot.boxRays[1];
  const auto* top = reinterpret_cast<const abi::StructureHeader*>(query.structure);
  ray.body = nullptr;
  if (!top || top->leafKind != abi::kChildInstance || !(query.ray.tMin <= query.ray.tMax) || slot.tMax < 0)
    return;
  ray.body = bodyOf(top);
  if (!abi::isNode(top->root) ||
      prepareForBoxes(ray, load<Float4>(query.ray.origin).xyzz, load<Float4>(query.ray.direction).xyzz))
    push(slot, top->root);
}

// Leaves the bottom level's root on the stack, unless the ray cannot hit anything in it.
inline void enterInstance(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  const auto* instance = reinterpret_cast<const abi::InstanceRecord*>(slot.inHand);
  if (!shaderlib::entersInstance(query.mask, instance->mask)) return;
  const auto* bottom = reinterpret_cast<const abi::StructureHeader*>(instance->bottom);
  if (shaderlib::skipsLeaves(query.flags, bottom->leafKind)) return;

  // Shaders repeat this arithmetic, so its order is fixed.
  const float* matrix = instance->info.worldToObject;
  Float4 a = load<Float4>(matrix), b = load<Float4>(matrix + 4), c = load<Float4>(matrix + 8);
  Float4 x{a.x, b.x, c.x, c.x}, y{a.y, b.y, c.y, c.y}, z{a.z, b.z, c.z, c.z}, shift{a.w, b.w, c.w, c.w};
  const float *o = query.ray.origin, *d = query.ray.direction;
  Float4 origin = fma(x, Float4(o[0]), fma(y, Float4(o[1]), fma(z, Float4(o[2]), shift)));
  Float4 direction = fma(x, Float4(d[0]), fma(y, Float4(d[1]), z * d[2]));
  store(query.objectRay.origin, origin);
  store(query.objectRay.direction, direction);

  if (!prepareForBoxes(slot.boxRays[0], origin, direction)) return;
  prepareForTriangles(slot.triangleRay, query.objectRay, direction);
  slot.boxRays[0].body = bodyOf(bottom);
  slot.instance = instance;
  if (bottom->root != abi::kChildNone) push(slot, bottom->root);
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
