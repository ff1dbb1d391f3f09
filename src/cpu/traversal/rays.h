// Prepares a ray for the top level and for each instance that it enters.
#pragma once

#include "cpu/traversal/queue.h"
#include "cpu/traversal/slot.h"
#include "shaderlib/candidates.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Far limits stop here, short of the unused lanes of nodes.
constexpr float kFarthest = 0x1p127f;

inline const std::byte* bodyOf(const abi::StructureHeader* header) {
  return reinterpret_cast<const std::byte*>(header + 1);
}

// The largest of the first three lanes, in every lane.
inline Float4 largestOfXyz(Float4 v) {
  return shaderlib::greater(shaderlib::greater(v.xyzz, v.yzxx), v.zxyy);
}

// Fails for a ray that is not finite or has no direction. After that no box test can meet a NaN.
inline bool prepareForBoxes(BoxRay& ray, Float4 origin, Float4 direction) {
  // A zero component, of either sign, becomes the least that keeps the offset finite.
  Float4 length = shaderlib::greater(shaderlib::greater(abs(origin), Float4(1)) * 0x1p-126f, abs(direction));
  Float4 scale = 1 / __builtin_elementwise_copysign(length, direction + 0), offset = -origin * scale;
  store(ray.scale, __builtin_shufflevector(scale, load<Float4>(ray.scale), 0, 1, 2, 7));
  store(ray.offset, __builtin_shufflevector(offset, load<Float4>(ray.offset), 0, 1, 2, 7));
  return (signsOf(abs(offset) + length < kInfinity) & 7) == 7 && (signsOf(direction != 0) & 7) != 0;
}

inline void prepareForTriangles(TriangleRay& ray, Float8 objectRay) {
  // For each longest axis: the lanes of ShearedRay's numbers before division, then the rows.
  constexpr int32_t kRow = sizeof(abi::TriangleLeaf::corners[0]);
  static constexpr Int8 kRotations[] = {{1, 2, 0, 5, 6, 4, kRow * 0x000201, 0},
                                        {2, 0, 1, 6, 4, 5, kRow * 0x010002, 0},
                                        {0, 1, 2, 4, 5, 6, kRow * 0x020100, 0}};
  Float4 length = abs(objectRay.hi);
  uint32_t z = __builtin_ctz(signsOf(length == largestOfXyz(length)) | 4);
  Float8 rotated = bitCast<Float8>(permute(bitCast<Int8>(objectRay), kRotations[z]));
  Float8 slopes = rotated / -rotated.s55555555;
  Float8 sheared = __builtin_shufflevector(rotated, slopes, 0, 1, 2, 11, 12, 5, 6, 7);
  store(&ray, __builtin_shufflevector(sheared, bitCast<Float8>(kRotations[z]), 0, 1, 2, 3, 4, 5, 14, 15));
}

// Shaders repeat this arithmetic, so its order is fixed. Both the ray and the result are laid out as
// abi::Ray.
inline Float8 toObjectSpace(const abi::InstanceInfo& instance, Float8 ray) {
  // Rows become columns, in both halves. Adding -0 leaves the direction's product as it is.
  Float8 a = loadTwice(instance.worldToObject), b = loadTwice(instance.worldToObject + 4),
         c = loadTwice(instance.worldToObject + 8);
  Float8 xy = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13),
         zw = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  Float8 x = __builtin_shufflevector(xy, c, 0, 1, 8, 8, 4, 5, 12, 12),
         y = __builtin_shufflevector(xy, c, 2, 3, 9, 9, 6, 7, 13, 13);
  Float8 z = __builtin_shufflevector(zw, c, 0, 1, 10, 10, 4, 5, 14, 14),
         w = __builtin_shufflevector(zw, c, 2, 3, 11, 11, 6, 7, 15, 15);
  Float8 shift = __builtin_shufflevector(w, Float8(-0.f), 0, 1, 2, 3, 12, 13, 14, 15);
  return fma(x, ray.s00004444, fma(y, ray.s11115555, fma(z, ray.s22226666, shift)));
}

inline const abi::StructureHeader& bottomOf(const abi::InstanceRecord& instance) {
  return *reinterpret_cast<const abi::StructureHeader*>(instance.bottom);
}

// Takes rays with an instance in hand. Pushes its root for each, unless the ray cannot hit anything there.
template <size_t Capacity>
inline void enterInstances(Queue<Slot, Capacity>& rays) {
  rays.keep([](Slot& slot) {
    const auto& instance = *reinterpret_cast<const abi::InstanceRecord*>(slot.inHand);
    if (!shaderlib::entersInstance(slot.query.mask, instance.mask)) return false;
    const abi::StructureHeader& bottom = bottomOf(instance);
    if (bottom.root == abi::kChildNone || shaderlib::skipsLeaves(slot.query.flags, bottom.leafKind))
      return false;
    store(&slot.query.objectRay, toObjectSpace(instance.info, load<Float8>(&slot.query.ray)));
    slot.bodies[0] = bodyOf(&bottom);
    slot.instance = &instance;
    push(slot, bottom.root);
    return true;
  });
  rays.drain([](Slot& slot) {
    const abi::Ray& ray = slot.query.objectRay;
    prepareForTriangles(slot.triangleRay, load<Float8>(&ray));
    if (!prepareForBoxes(slot.boxRays[0], load<Float4>(ray.origin), load<Float4>(ray.direction))) [[unlikely]]
      --slot.depth;
  });
}

// Pushes the top level's root, unless the ray cannot hit anything. If that is an instance, takes it in hand
// instead and returns true.
inline bool start(Slot& slot) {
  abi::QueryRecord& query = slot.query;
  float tMin = query.ray.tMin, tMax = query.ray.tMax;
  store(&query.committed, Float8{0, 0, 0, 0, tMax, 0, 0, 0});
  static_assert(offsetof(abi::Hit, t) == 4 * sizeof(float));
  presumeDone(slot);
  setStatus(slot, abi::kCommittedNothing);
  // Neither limit may be negative or -0, or it would not order as an integer.
  Float8 limits{0, 0, 0, shaderlib::greater(tMin, 0.f), 0, 0, 0, shaderlib::lesser(abs(tMax), kFarthest)};
  store(&slot.boxRays[0], limits);
  store(&slot.boxRays[1], limits);
  slot.depth = 0;
  push(slot, abi::kChildNone);

  const auto* top = reinterpret_cast<const abi::StructureHeader*>(query.structure);
  // Popping the end marker prefetches from here.
  slot.bodies[1] = top ? bodyOf(top) : reinterpret_cast<const std::byte*>(&slot);
  if (!top || top->leafKind != abi::kChildInstance || !(shaderlib::greater(0.f, tMin) <= tMax)) return false;
  if (abi::kindOf(top->root) == abi::kChildInstance) {
    slot.inHand = bodyOf(top) + abi::offsetOf(top->root);
    return true;
  }
  if (prepareForBoxes(slot.boxRays[1], load<Float4>(query.ray.origin), load<Float4>(query.ray.direction)))
    push(slot, top->root);
  return false;
}

// At most `Capacity` new rays.
template <size_t Capacity>
inline void startAll(Slot* const* rays, size_t count) {
  Queue<Slot, Capacity> atInstance;
  {
    Appender next(atInstance);
    for (size_t i = 0; i < count; ++i) next.add(rays[i], start(*rays[i]));
  }
  enterInstances(atInstance);
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
