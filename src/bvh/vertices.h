// Reads triangles and boxes in any layout.
#pragma once

#include "bvh/box.h"
#include "bvh/geometry.h"

namespace rl::bvh {

inline uint32_t vertexIndex(const Triangles& triangles, uint32_t primitive, uint32_t corner) {
  size_t position = size_t{3} * primitive + corner;
  const auto* indices = static_cast<const char*>(triangles.indices);
  if (triangles.indexType == IndexType::Uint32) return loadUnaligned<uint32_t>(indices + 4 * position);
  if (triangles.indexType == IndexType::Uint16) return loadUnaligned<uint16_t>(indices + 2 * position);
  return position;
}

// Decodes any format, and applies the transform.
Float4 convertVertex(const Triangles& triangles, const char* vertex);

// The fourth lane is 0.
inline Float4 vertexAt(const Triangles& triangles, uint32_t index) {
  const char* vertex =
      bytesAt(triangles.vertices, (size_t{triangles.firstVertex} + index) * triangles.stride);
  bool plain = triangles.format.type == ComponentType::Float32 && triangles.format.components >= 3 &&
               !triangles.transform;
  return plain ? loadXyz(vertex) : convertVertex(triangles, vertex);
}

inline Box boxAt(const Boxes& boxes, uint32_t index) {
  const char* box = bytesAt(boxes.data, index * boxes.stride);
  return {loadXyz(box), loadXyz(box + 3 * sizeof(float))};
}

inline bool isActive(const Box& box) { return !__builtin_isnan(box.lower.x); }

}  // namespace rl::bvh
