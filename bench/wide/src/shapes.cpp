#include "shapes.h"

#include <functional>
#include <sstream>

namespace {

// Triangles over the unit square.
Geometry surface(uint32_t triangles, const std::function<Vec3(float, float)>& pointAt) {
  const uint32_t columns = std::max(1.0, std::sqrt(triangles / 2)),
                 rows = (triangles - 1) / (2 * columns) + 1;
  Geometry geometry;
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const float u = float(column) / columns, v = float(row) / rows;
      geometry.vertices.push_back({pointAt(u, v), 4 * u, {}, 4 * v});
      if (row == rows || column == columns) continue;
      const uint32_t a = row * (columns + 1) + column, b = a + columns + 1;
      geometry.indices.insert(geometry.indices.end(), {a, b, a + 1, a + 1, b, b + 1});
    }
  }
  geometry.indices.resize(3 * triangles);
  fillNormals(geometry);
  return geometry;
}

void addSheet(Scene& scene, uint32_t triangles, float height) {
  scene.instances.push_back({uint32_t(scene.meshes.size())});
  scene.meshes.emplace_back().push_back(surface(triangles, [&](float u, float v) {
    const float ripples = std::sin(23 * u) * std::cos(19 * v) + 0.15f * std::sin(170 * u + 90 * v);
    return Vec3{4 * u - 2, height * ripples, 4 * v - 2};
  }));
}

void addGems(Scene& scene, uint32_t meshes, uint32_t instances) {
  const std::vector<Material> palette = scene.materials;
  scene.materials.clear();
  for (uint32_t i = 0; i < meshes; ++i) {
    Geometry gem = surface(24, [&](float u, float v) {
      const float radius = (1.05f - std::abs(2 * v - 1)) * (1 + 0.3f * std::sin(float(i)));
      return Vec3{radius * std::cos(2 * kPi * u), 2 * v, radius * std::sin(2 * kPi * u)};
    });
    gem.material = i;
    scene.meshes.push_back({gem});
    scene.materials.push_back(palette[i % palette.size()]);
  }
  const float size = 1.2f / std::sqrt(float(instances));
  for (uint32_t i = 0; i < instances; ++i) {
    const float angle = 2.39996323f * i, distance = 2 * std::sqrt((i + 0.5f) / instances);
    const Vec3 along{std::cos(angle), 0, std::sin(angle)}, across{-along.z, 0, along.x};
    scene.instances.push_back({i % meshes, {along * size, {0, size, 0}, across * size, along * distance}});
  }
  addSheet(scene, 2, 0);
}

}  // namespace

Scene makeAnyScene(const std::string& description, float aspect) {
  if (description.find(':') == std::string::npos) return makeScene(description, 1, aspect);
  Scene scene = makeScene("room", 1, aspect);  // for its materials and its texture
  scene.meshes.clear();
  scene.instances.clear();
  scene.view = {.eye = {0, 1.6f, 2.1f},
                .epsilon = 1e-4f,
                .forward = {0, -.66f, -.75f},
                .aoRadius = .3f,
                .right = {.35f * aspect, 0, 0},
                .up = {0, .26f, -.23f},
                .lightCorner = {-2, 4, 1},
                .lightU = {1, 0, 0},
                .lightV = {0, 0, 1},
                .lightRadiance = splat(40),
                .horizon = {.7f, .7f, .7f},
                .zenith = {.2f, .3f, .6f}};
  std::istringstream fields(description);
  std::string kind;
  uint32_t count = 0, instances = 0;
  getline(fields, kind, ':') >> count;
  fields.ignore() >> instances;
  if (kind == "sheet" && count)
    addSheet(scene, count, 0.08f);
  else if (kind == "gems" && count)
    addGems(scene, count, instances);
  else
    throw std::runtime_error("unknown scene " + description);
  return scene;
}
