#include "bvh/vertices.h"

namespace rl::bvh {
namespace {

template <class T>
float component(const char* vertex, uint32_t axis) {
  return float(loadUnaligned<T>(vertex + axis * sizeof(T)));
}

template <class T>
float normalised(const char* vertex, uint32_t axis) {
  constexpr uint32_t kLargest = (1 << (8 * sizeof(T) - __is_signed(T))) - 1;
  return __builtin_fmaxf(component<T>(vertex, axis) / kLargest, -1);
}

float decode(ComponentType type, const char* vertex, uint32_t axis) {
  switch (type) {
    case ComponentType::Float32:
      return component<float>(vertex, axis);
    case ComponentType::Float16:
      return component<_Float16>(vertex, axis);
    case ComponentType::Float64:
      return component<double>(vertex, axis);
    case ComponentType::Snorm16:
      return normalised<int16_t>(vertex, axis);
    case ComponentType::Unorm16:
      return normalised<uint16_t>(vertex, axis);
    case ComponentType::Snorm8:
      return normalised<int8_t>(vertex, axis);
    case ComponentType::Unorm8:
      return normalised<uint8_t>(vertex, axis);
    case ComponentType::Unorm10:
      return float(loadUnaligned<uint32_t>(vertex) >> 10 * axis & 1023) / 1023;
  }
  return kNan;
}

}  // namespace

Float4 convertVertex(const Triangles& triangles, const char* vertex) {
  Float4 point = 0;
  for (uint32_t axis = 0; axis < 3 && axis < triangles.format.components; ++axis)
    point[axis] = decode(triangles.format.type, vertex, axis);
  if (!triangles.transform) return point;
  Float4 moved = 0;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    auto row = loadUnaligned<Float4>(bytesAt(triangles.transform, axis * sizeof(Float4)));
    moved[axis] = row.x * point.x + row.y * point.y + row.z * point.z + row.w;
  }
  return moved;
}

}  // namespace rl::bvh
