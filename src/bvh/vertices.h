// Reads triangles in any layout.
#pragma once

#include "bvh/box.h"
#include "bvh/input.h"

namespace rl::bvh {

inline uint32_t vertexIndex(const Triangles& triangles, uint32_t primitive, uint32_t corner) {
  size_t position = size_t{3} * primitive + corner;
  const auto* indices = static_cast<const std::byte*>(triangles.indices);
  if (triangles.indexType == IndexType::Uint32) return loadUnaligned<uint32_t>(indices + 4 * position);
  if (triangles.indexType == IndexType::Uint16) return loadUnaligned<uint16_t>(indices + 2 * position);
  return position;
}

// Decodes any format, and applies the transform.
Float4 convertVertex(const Triangles& triangles, const std::byte* vertex);

// The fourth lane is 0.
inline Float4 vertexAt(const Triangles& triangles, uint32_t index) {
  const std::byte* vertex = static_cast<const std::byte*>(triangles.vertices) +
                            (size_t{triangles.firstVertex} + index) * triangles.stride;
  bool plain = triangles.format.type == ComponentType::Float32 && triangles.format.components >= 3 &&
               !triangles.transform;
  return plain ? loadXyz(vertex) : convertVertex(triangles, vertex);
}

}  // namespace rl::bvh
