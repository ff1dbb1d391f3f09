// What rl.query.value and rl.incoming.value can read. No LLVM, so that device code can name these too.
#pragma once

#include <stdint.h>

namespace rl::ir {

enum class RayValue : uint32_t {
  // float
  WorldOrigin,
  WorldDirection,
  TMin,
  T,  // for IncomingValue, the ray's current far limit
  ObjectOrigin,
  ObjectDirection,
  Barycentrics,
  ObjectToWorld,  // component = 4 * row + column
  WorldToObject,
  // i32
  Flags,
  CullMask,
  InstanceIndex,
  InstanceCustomIndex,
  InstanceTableOffset,
  GeometryIndex,
  PrimitiveIndex,
  FrontFace,  // 0 or 1
  Opaque,     // 0 or 1
  HitKind,    // IncomingValue only
};

constexpr unsigned componentsOf(RayValue value) {
  switch (value) {
    case RayValue::WorldOrigin:
    case RayValue::WorldDirection:
    case RayValue::ObjectOrigin:
    case RayValue::ObjectDirection:
      return 3;
    case RayValue::Barycentrics:
      return 2;
    case RayValue::ObjectToWorld:
    case RayValue::WorldToObject:
      return 12;
    default:
      return 1;
  }
}

}  // namespace rl::ir
