// Seeded random scenes and rays.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "abi/query.h"
#include "support/scene.h"

namespace rl::test {

// A grid of `side` by `side` squares, each two triangles, over the points `at(column, row)`.
template <class At>
Part gridOf(uint32_t side, const At& at) {
  Part part;
  for (uint32_t row = 0; row <= side; ++row) {
    for (uint32_t column = 0; column <= side; ++column) {
      uint32_t a = part.vertices.size(), b = a + side + 1;
      part.vertices.push_back(at(column, row));
      if (row < side && column < side)
        part.indices.insert(part.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
  }
  return part;
}

// Everything lies within a few units of the origin.
class SceneGenerator {
 public:
  explicit SceneGenerator(uint32_t seed) : engine_(seed) {}

  uint32_t below(uint32_t limit) { return engine_() % limit; }
  float between(float low, float high) { return low + (high - low) * float(engine_() >> 8) * 0x1p-24f; }

  Point near(const Point& centre, float reach) {
    return {centre[0] + between(-reach, reach), centre[1] + between(-reach, reach),
            centre[2] + between(-reach, reach)};
  }

  Part looseTriangles(uint32_t count) {
    Part part;
    for (uint32_t i = 0; i < count; ++i) {
      Point centre = near({}, 1);
      float reach = below(16) ? 0.25f : 1.5f;
      for (uint32_t corner = 0; corner < 3; ++corner) {
        part.indices.push_back(part.vertices.size());
        part.vertices.push_back(near(centre, reach));
      }
    }
    return part;
  }

  // Each triangle starts at a random corner, so that pairs come in every rotation.
  Part sheet(uint32_t side) {
    float step = 2.f / float(side), height = between(-1, 1);
    Part part = gridOf(side, [&](float column, float row) {
      return near({column * step - 1, row * step - 1, height}, step / 3);
    });
    for (auto corner = part.indices.begin(); corner != part.indices.end(); corner += 3)
      std::rotate(corner, corner + below(3), corner + 3);
    return part;
  }

  Part boxes(uint32_t count) {
    Part part;
    for (uint32_t i = 0; i < count; ++i) {
      Point lower = near({}, 1);
      part.boxes.push_back({lower, near({lower[0] + 0.2f, lower[1] + 0.2f, lower[2] + 0.2f}, 0.19f)});
    }
    return part;
  }

  Mesh mesh() {
    bool procedural = below(4) == 0;
    Mesh parts(1 + below(3));
    for (Part& part : parts) {
      uint32_t count = 1 + below(below(3) ? 60 : 4);
      part = procedural ? boxes(count) : below(2) ? looseTriangles(count) : sheet(1 + count / 8);
      part.flags = below(4);
    }
    return parts;
  }

  // Turns, scales, shears and half of the time mirrors, but is never close to singular.
  Transform transform() {
    Transform matrix;
    for (float& element : matrix) element = between(-0.3f, 0.3f);
    for (uint32_t row = 0, turn = below(3); row < 3; ++row) {
      matrix[4 * row + (row + turn) % 3] = between(0.8f, 2);
      if (below(2)) matrix[4 * row + (row + turn) % 3] *= -1;
      matrix[4 * row + 3] = between(-2, 2);
    }
    return matrix;
  }

  Scene scene() {
    Scene made{std::vector<Mesh>(1 + below(4)), std::vector<Placement>(below(4) ? 1 + below(24) : 1)};
    for (Mesh& parts : made.meshes) parts = mesh();
    for (Placement& instance : made.instances) {
      instance = {below(made.meshes.size()),    transform(),    below(4),
                  below(3) ? 0xff : below(256), below(1 << 24), below(1 << 24)};
      instance.flags |= oneOrNone({abi::kInstanceOpaque, abi::kInstanceNoOpaque});
      if (below(4) == 0) instance.transform = translation(0, 0, 0);
      if (below(16) == 0) instance.mesh = kNoMesh;
    }
    return made;
  }

  abi::Ray ray() {
    Point from = near({}, 4), to = near({}, 1.5f);
    float speed = between(0.1f, 3);
    abi::Ray made{{from[0], from[1], from[2]},
                  below(2) ? 0 : between(0, 0.3f),
                  {},
                  below(2) ? INFINITY : between(0.3f, 3)};
    for (uint32_t axis = 0; axis < 3; ++axis) made.direction[axis] = (to[axis] - from[axis]) * speed;
    if (below(8) == 0) made.direction[below(3)] = 0;
    return made;
  }

  // Any legal combination.
  uint32_t rayFlags() {
    uint32_t flags = oneOrNone({abi::kRayFirstHit});
    flags |= oneOrNone({abi::kRayOpaque, abi::kRayNoOpaque, abi::kRayCullOpaque, abi::kRayCullNoOpaque});
    flags |= oneOrNone({abi::kRayCullBackFacing, abi::kRayCullFrontFacing, abi::kRaySkipTriangles});
    if (!(flags & abi::kRaySkipTriangles) && below(8) == 0) flags |= abi::kRaySkipProcedural;
    return flags;
  }

 private:
  uint32_t oneOrNone(std::initializer_list<uint32_t> flags) {
    return below(2) ? flags.begin()[below(flags.size())] : 0;
  }

  std::mt19937 engine_;
};

}  // namespace rl::test
