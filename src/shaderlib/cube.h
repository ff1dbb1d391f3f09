// Vulkan's "Cube Map Face Selection", and the edges between faces.
#pragma once

#include "shaderlib/lanes.h"

namespace rl::shaderlib::inline RL_BUILD {

struct Direction {
  Real x, y, z;
};

// A direction in the axes of one face.
struct FaceVector {
  Real s, t, outward;
};

// +X, -X, +Y, -Y, +Z, -Z. Ties go to z, then to y.
RL_INLINE Word faceOf(const Direction& d) {
  Real x = magnitude(d.x), y = magnitude(d.y), z = magnitude(d.z);
  Word side = pick(y >= x, pick(d.y < 0, 3u, 2u), pick(d.x < 0, 1u, 0u));
  return pick(z >= atLeast(x, y), pick(d.z < 0, 5u, 4u), side);
}

// Negated on a face that looks down its axis.
RL_INLINE Real facing(Word face, Real value) { return floatOf(bitsOf(value) ^ face << 31); }

RL_INLINE FaceVector ontoFace(Word face, const Direction& d) {
  Mask isX = face >> 1 == 0, isY = face >> 1 == 1;
  return {pick(isY, d.x, facing(face, pick(isX, -d.z, d.x))), pick(isY, facing(face, d.z), -d.y),
          facing(face, pick(isX, d.x, pick(isY, d.y, d.z)))};
}

RL_INLINE Direction fromFace(Word face, const FaceVector& v) {
  Mask isX = face >> 1 == 0, isY = face >> 1 == 1;
  return {pick(isY, v.s, facing(face, pick(isX, v.outward, v.s))), pick(isY, facing(face, v.outward), -v.t),
          facing(face, pick(isX, -v.s, pick(isY, v.t, v.outward)))};
}

struct CubeTexel {
  Word x, y, face;
};

// The texel for a place one step beyond one edge of a face. In half texels from the cube's centre, that place
// folds round the edge to whole numbers.
RL_INLINE CubeTexel acrossEdge(Word face, Int x, Int y, Int side) {
  auto centred = [&](Int i) { return toReal(clampTo(2 * i + 1 - side, -side, side)); };
  auto index = [&](Real c) { return Word(toInt(c) + side) >> 1; };
  Direction folded = fromFace(face, {centred(x), centred(y), toReal(side - 1)});
  Word neighbour = faceOf(folded);
  FaceVector v = ontoFace(neighbour, folded);
  return {index(v.s), index(v.t), neighbour};
}

}  // namespace rl::shaderlib::inline RL_BUILD
