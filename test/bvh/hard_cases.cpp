#include "bvh/hard_cases.h"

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

}  // namespace

HardCase raysAtSeams(uint32_t seed) {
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
  return {scene, queries};
}

HardCase raysExactlyOnSeams() {
  Scene scene{{{gridOf(kSide, [](float column, float row) { return Point{column, row, 0}; })}}};
  std::vector<Query> queries;
  for (uint32_t x = 1; x < 2 * kSide; ++x)
    for (uint32_t y = 1; y < 2 * kSide; ++y)
      for (float z : {-1.f, 1.f, 1e9f})
        for (float zero : {0.f, -0.f})
          queries.push_back({rayFrom({float(x) / 2, float(y) / 2, z}, {zero, zero, -z})});
  return {scene, queries};
}

HardCase raysBetweenSlivers() {
  Part fan{.flags = abi::kGeometryNoDuplicateAnyHit};
  constexpr uint32_t kSlivers = 2000;
  auto rim = [](uint32_t i) { return Point{100 + float(i) / 64, 100 - float(i) / 64, 1}; };
  for (uint32_t i = 0; i < kSlivers; ++i) fan.addTriangle({0, 0, 1}, rim(i), rim(i + 1));
  std::vector<Query> queries;
  for (uint32_t i = 1; i < kSlivers; ++i) queries.push_back({rayAlongZ(rim(i)[0] / 2, rim(i)[1] / 2)});
  return {{{{fan}}}, queries};
}

HardCase repeatedSheets() {
  SceneGenerator random(1);
  Part sheet = random.sheet(6), shuffled;
  for (size_t end = sheet.indices.size(); end > 0; end -= 3) {
    auto corner = [&](size_t i) { return sheet.vertices[sheet.indices[end - i]]; };
    shuffled.addTriangle(corner(1), corner(2), corner(3));
  }
  Scene scene{{{sheet, shuffled, sheet}}, std::vector<Placement>(9)};
  std::vector<Query> queries(2000);
  for (uint32_t i = 0; i < queries.size(); ++i) queries[i] = {random.ray(), i % 2 * abi::kRayNoOpaque};
  return {scene, queries};
}

HardCase extremeNumbers(uint32_t seed) {
  const float extremes[] = {0,     -0.f,   1e-44f, -1e-38f, 1e-20f,   1,         -1,
                            1e19f, -1e30f, 3e38f,  -3e38f,  INFINITY, -INFINITY, NAN};
  SceneGenerator random(seed);
  auto spoil = [&](std::span<float> numbers, uint32_t rarity) {
    for (float& number : numbers)
      if (random.below(rarity) == 0) number = extremes[random.below(std::size(extremes))];
  };
  Scene scene = random.scene();
  for (Mesh& mesh : scene.meshes) {
    for (Part& part : mesh) {
      for (Point& vertex : part.vertices) spoil(vertex, 30);
      for (auto& box : part.boxes) spoil(box[random.below(2)], 10);
    }
  }
  for (Placement& instance : scene.instances) spoil(instance.transform, 40);
  std::vector<Query> queries = randomQueries(seed, 400);
  for (size_t i = 0; i < queries.size(); ++i) {
    spoil(queries[i].ray.origin, 4);
    spoil(queries[i].ray.direction, 4);
    if (i % 64 > 8)
      std::ranges::copy(queries[i - 1].ray.origin, queries[i].ray.origin), queries[i].ray.tMin = 0;
  }
  return {scene, queries};
}

std::vector<Query> invalidQueries() {
  std::vector<Query> queries;
  for (uint32_t flags : {0u, uint32_t{abi::kRayFirstHit}}) {
    for (float bad : {NAN, -NAN, INFINITY, -INFINITY}) {
      for (size_t i = 0; i < 6; ++i) {
        abi::Ray& ray = queries.emplace_back(Query{rayFrom({0.1f, 0.1f, -3}, {0.1f, 0.1f, 1}), flags}).ray;
        (i < 3 ? ray.origin : ray.direction)[i % 3] = bad;
      }
    }
    for (auto [tMin, tMax] : {std::pair{NAN, 9.f}, {0, NAN}, {9, 1}, {-9, -1}, {INFINITY, INFINITY}})
      queries.push_back({rayFrom({0, 0, -3}, {0, 0, 1}, tMin, tMax), flags});
    queries.push_back({rayFrom({}, {}), flags});
  }
  return queries;
}

std::array<Scene, 3> layersOf(const std::vector<float>& sizes, const std::vector<float>& depths) {
  Part triangles, boxes;
  Scene instanced{{{wallAt(0)}}, {}};
  for (size_t i = 0; i < sizes.size(); ++i) {
    float s = sizes[i], z = depths[i];
    triangles.addTriangle({-s, -s, z}, {0, s, z}, {s, -s, z});
    boxes.boxes.push_back({{{-s, -s, z}, {s, s, z}}});
    instanced.instances.push_back({0, {s, 0, 0, 0, 0, s, 0, 0, 0, 0, 1, z}});
  }
  return {Scene{{{triangles}}}, Scene{{{boxes}}}, instanced};
}

std::vector<float> progression(size_t count, double first, double last) {
  std::vector<float> terms(count);
  for (size_t i = 0; i < count; ++i)
    terms[i] = float(first * std::pow(last / first, double(i) / double(count)));
  return terms;
}

void scramble(Scene& scene, SceneGenerator& random) {
  for (Mesh& mesh : scene.meshes) {
    for (Part& part : mesh) {
      Point centre = random.near({}, 1);
      for (Point& vertex : part.vertices) vertex = random.near(centre, 1);
      part.boxes = random.boxes(part.boxes.size()).boxes;
    }
  }
  for (Placement& instance : scene.instances) {
    instance.transform = random.transform();
    instance.mask = 0xff;
    if (instance.mesh != kNoMesh) instance.mesh = random.below(scene.meshes.size());
  }
}

}  // namespace rl::test
