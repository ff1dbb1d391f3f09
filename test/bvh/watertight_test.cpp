// Rays aimed at the edges and corners that triangles share.
#include <gtest/gtest.h>

#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

constexpr uint32_t kSide = 12;

Point moved(const Transform& m, const Point& p) {
  auto row = [&](size_t i) {
    return m[4 * i] * p[0] + m[4 * i + 1] * p[1] + m[4 * i + 2] * p[2] + m[4 * i + 3];
  };
  return {row(0), row(1), row(2)};
}

// The six faces of a cube, as it is or blown up to a ball.
Mesh closedMesh(const Point& centre, float radius, bool round) {
  Mesh faces;
  for (uint32_t face = 0; face < 6; ++face) {
    faces.push_back(gridOf(kSide, [&](float column, float row) {
      Point p{column - kSide / 2.f, row - kSide / 2.f, face % 2 ? kSide / 2.f : kSide / -2.f};
      std::ranges::rotate(p, p.begin() + face / 2);
      float scale = radius / (round ? std::hypot(p[0], p[1], p[2]) : kSide / 2.f);
      return Point{centre[0] + p[0] * scale, centre[1] + p[1] * scale, centre[2] + p[2] * scale};
    }));
  }
  return faces;
}

// A corner, the middle of an edge, or anywhere on an edge.
Point pointOnEdge(const Part& part, SceneGenerator& random) {
  uint32_t first = 3 * random.below(part.indices.size() / 3), corner = random.below(3),
           kind = random.below(3);
  const Point &a = part.vertices[part.indices[first + corner]],
              &b = part.vertices[part.indices[first + (corner + 1) % 3]];
  float share = kind == 2 ? random.between(0, 1) : 0.5f * float(kind);
  return {std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share), std::lerp(a[2], b[2], share)};
}

void expectOneCandidateEach(const Scene& scene, std::vector<Query> queries) {
  BuiltScene built(scene);
  for (const Outcome& outcome : trace(built.address(), queries)) ASSERT_TRUE(outcome.committed);
  for (Query& query : queries) query.flags = abi::kRayNoOpaque;
  for (const Outcome& outcome : trace(built.address(), queries)) ASSERT_EQ(outcome.candidates.size(), 1);
}

TEST(Watertight, NoRayLeavesAClosedMeshOrCrossesItTwice) {
  for (uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    SceneGenerator random(seed);
    float radius = std::array{1.f, 6.f, 1e-4f, 3e4f}[seed / 4 % 4];
    Point centre = seed / 16 ? random.near({}, radius * (seed / 32 ? 3000.f : 3.f)) : Point{};
    Transform transform = seed & 2 ? random.transform() : translation(0, 0, 0);
    for (size_t row = 0; row < 3; ++row) transform[4 * row + 3] *= radius;
    Scene scene{{closedMesh(centre, radius, seed & 1)}, {{0, transform}, {0, transform, 0, 0}}};
    std::vector<Query> queries;
    for (uint32_t i = 0; i < 4000; ++i) {
      Point from = moved(transform, i < 2000 ? centre : random.near(centre, radius / 2));
      Point to = moved(transform, pointOnEdge(scene.meshes[0][i / 64 % 6], random));
      queries.push_back({rayFrom(from, {to[0] - from[0], to[1] - from[1], to[2] - from[2]})});
    }
    expectOneCandidateEach(scene, queries);
  }
}

TEST(Watertight, RaysExactlyOnEdgesAndCornersHitOnceFromAnyDistance) {
  Scene scene{{{gridOf(kSide, [](float column, float row) { return Point{column, row, 0}; })}}};
  std::vector<Query> queries;
  for (uint32_t x = 1; x < 2 * kSide; ++x)
    for (uint32_t y = 1; y < 2 * kSide; ++y)
      for (float z : {-1.f, 1.f, 1e9f})
        for (float zero : {0.f, -0.f})
          queries.push_back({rayFrom({float(x) / 2, float(y) / 2, z}, {zero, zero, -z})});
  expectOneCandidateEach(scene, queries);
}

TEST(Watertight, OffersLongThinTrianglesOnce) {
  Part fan{.flags = abi::kGeometryNoDuplicateAnyHit};
  constexpr uint32_t kSlivers = 2000;
  auto rim = [](uint32_t i) { return Point{100 + float(i) / 64, 100 - float(i) / 64, 1}; };
  for (uint32_t i = 0; i < kSlivers; ++i) fan.addTriangle({0, 0, 1}, rim(i), rim(i + 1));
  std::vector<Query> queries;
  for (uint32_t i = 1; i < kSlivers; ++i) queries.push_back({rayAlongZ(rim(i)[0] / 2, rim(i)[1] / 2)});
  for (const Outcome& outcome : trace(BuiltScene({{{fan}}}).address(), queries))
    ASSERT_EQ(outcome.candidates.size(), 1);
}

}  // namespace
}  // namespace rl::test
