// Vulkan's "Cube Map Face Selection", and the edges between faces.
#pragma once

#include "shaderlib/addressing.h"

namespace rl::shaderlib {

struct Direction {
  float x, y, z;
};

// A direction in the axes of one face.
struct FaceVector {
  float s, t, outward;
};

// +X, -X, +Y, -Y, +Z, -Z. Ties go to z, then to y.
RL_INLINE uint32_t faceOf(const Direction& d) {
  float x = magnitude(d.x), y = magnitude(d.y), z = magnitude(d.z);
  uint32_t side = pick(y >= x, pick(d.y < 0, 3u, 2u), pick(d.x < 0, 1u, 0u));
  return pick(z >= atLeast(x, y), pick(d.z < 0, 5u, 4u), side);
}

RL_INLINE FaceVector ontoFace(uint32_t face, const Direction& d) {
  float sign = pick((face & 1) != 0, -1.0f, 1.0f);
  if (face < 2) return {-sign * d.z, -d.y, sign * d.x};
  if (face < 4) return {d.x, sign * d.z, sign * d.y};
  return {sign * d.x, -d.y, sign * d.z};
}

RL_INLINE Direction fromFace(uint32_t face, const FaceVector& v) {
  float sign = pick((face & 1) != 0, -1.0f, 1.0f);
  if (face < 2) return {sign * v.outward, -v.t, -sign * v.s};
  if (face < 4) return {v.s, sign * v.outward, sign * v.t};
  return {sign * v.s, -v.t, sign * v.outward};
}

// The texel for a place one step beyond one edge of a face; its `layer` is its face. In half texels from the
// cube's centre, that place folds round the edge to whole numbers.
RL_INLINE Place acrossEdge(uint32_t face, int32_t x, int32_t y, int32_t side) {
  auto centred = [&](int32_t i) { return static_cast<float>(clampTo(2 * i + 1 - side, -side, side)); };
  auto index = [&](float c) { return static_cast<uint32_t>((static_cast<int32_t>(c) + side) / 2); };
  Direction folded = fromFace(face, {centred(x), centred(y), static_cast<float>(side - 1)});
  uint32_t neighbour = faceOf(folded);
  FaceVector v = ontoFace(neighbour, folded);
  return {index(v.s), index(v.t), 0, neighbour};
}

}  // namespace rl::shaderlib
