#include "bvh/vertices.h"

#include <algorithm>
#include <limits>

namespace rl::bvh {
namespace {

template <class T>
float component(const std::byte* vertex, uint32_t axis) {
  return float(loadUnaligned<T>(vertex + axis * sizeof(T)));
}

template <class T>
float normalised(const std::byte* vertex, uint32_t axis) {
  return std::max(component<T>(vertex, axis) / std::numeric_limits<T>::max(), -1.f);
}

float decode(ComponentType type, const std::byte* vertex, uint32_t axis) {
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
  return NAN;
}

}  // namespace

Float4 convertVertex(const Triangles& triangles, const std::byte* vertex) {
  Float4 point = 0;
  for (uint32_t axis = 0; axis < std::min(triangles.format.components, 3u); ++axis)
    point[axis] = decode(triangles.format.type, vertex, axis);
  if (!triangles.transform) return point;
  Float4 moved = 0;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    auto row =
        loadUnaligned<Float4>(static_cast<const std::byte*>(triangles.transform) + axis * sizeof(Float4));
    moved[axis] = row.x * point.x + row.y * point.y + row.z * point.z + row.w;
  }
  return moved;
}

}  // namespace rl::bvh
