#include "scene/procedural.h"

#include <cmath>
#include <cstring>

#include "arguments/elements.h"

namespace rl::tool {
namespace {

struct Sphere {
  Vec3 centre;
  float radius;
};

template <class Row>
Result<std::vector<Row>> loadRows(const Path& path) {
  using Kind = raylathe::DataType::Kind;
  raylathe::DataType type{Kind::Array,
                          sizeof(Row),
                          sizeof(Row) / sizeof(float),
                          sizeof(float),
                          {{.type = {Kind::Float, sizeof(float)}}}};
  std::string bytes = RL_TRY(loadArray(path, {type, sizeof(Row)})).bufferBytes;
  if (bytes.empty()) return invalidInput(path.string(), " is empty");
  std::vector<Row> rows(bytes.size() / sizeof(Row));
  std::memcpy(static_cast<void*>(rows.data()), bytes.data(), bytes.size());
  return rows;
}

// Rounded outwards.
Bounds boundsOf(const Sphere& sphere) {
  Bounds bounds;
  for (unsigned axis = 0; axis < 3; ++axis) {
    bounds.lower[axis] = std::nextafter(sphere.centre[axis] - std::abs(sphere.radius), -INFINITY);
    bounds.upper[axis] = std::nextafter(sphere.centre[axis] + std::abs(sphere.radius), INFINITY);
  }
  return bounds;
}

void addMesh(Scene& scene, const char* material, std::vector<Bounds> boxes) {
  scene.meshes.push_back({.boxes = std::move(boxes),
                          .material = uint32_t(scene.materials.size()),
                          .nodes = {Scene::kWorldNode}});
  scene.materials.emplace_back();
  scene.materialNames.emplace_back(material);
}

}  // namespace

Status addProceduralMeshes(Scene& scene, const RunOptions& options) {
  if (!options.spheres.empty()) {
    std::vector<Bounds> boxes;
    for (const Sphere& sphere : RL_TRY(loadRows<Sphere>(options.spheres))) boxes.push_back(boundsOf(sphere));
    addMesh(scene, "spheres", std::move(boxes));
  }
  if (!options.aabbs.empty()) addMesh(scene, "aabbs", RL_TRY(loadRows<Bounds>(options.aabbs)));
  return {};
}

}  // namespace rl::tool
