// What OpenCL's ray queries need of an acceleration structure besides its tree, on any device.
#pragma once

#include <stdint.h>

namespace rl::abi {

struct TriangleCorners {
  float of[3][3];  // [corner][axis], in the order of the build's input
};

// Addresses, each of which may be 0.
struct StructureLinks {
  uint64_t wrapper;  // of a bottom level: a top level whose one instance holds it as it is
  // What a ray with a time traces instead, if anything moves. In a bottom level, a box stands for each
  // triangle's whole way; a top level holds such bottom levels.
  uint64_t swept;
  uint64_t firstTriangles;  // a uint32_t for each geometry: where it starts in the two tables
  uint64_t corners;         // TriangleCorners at time 0. Boxes that have these are swept triangles
  uint64_t motions;         // TriangleCorners: how far they have moved by time 1
};

// They end the header of every device's structures, whose builders leave those bytes alone or clear them.
constexpr uint32_t kStructureLinksOffset = 256 - sizeof(StructureLinks);

}  // namespace rl::abi
