#include "scene/world.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace rl::tool {
namespace {

using raylathe::Buffer;

// Meshes that appear at the same nodes, and share a bottom level.
struct Model {
  std::vector<uint32_t> nodes;
  std::vector<Mesh*> meshes;
};

void moveToWorldSpace(Mesh& mesh, const Matrix& toWorld) {
  aiMatrix3x3 normalMatrix = aiMatrix3x3(toWorld).Inverse().Transpose();
  bool flattened = toWorld.Determinant() == 0;
  for (Vertex& vertex : mesh.vertices) {
    vertex.position = toWorld * vertex.position;
    vertex.normal = flattened ? Vec3() : (normalMatrix * vertex.normal).NormalizeSafe();
  }
  if (toWorld.Determinant() < 0)
    for (size_t i = 0; i < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
  mesh.nodes = {Scene::kWorldNode};
}

// Rays are fastest through few instances, so triangles that appear once all move to the world's node. A model
// has a single hit group, so that a trace finds it with a record stride of 0 as well as 1.
std::vector<Model> arrange(Scene& scene, std::span<const Treatment> treatments) {
  std::vector<Model> models;
  std::map<std::tuple<std::vector<uint32_t>, bool, uint32_t>, size_t> indices;
  for (Mesh& mesh : scene.meshes) {
    const Treatment& treatment = treatments[mesh.material];
    if (mesh.nodes.size() == 1 && !treatment.box) moveToWorldSpace(mesh, scene.nodes[mesh.nodes[0]]);
    auto [entry, isNew] = indices.try_emplace({mesh.nodes, treatment.box, treatment.hitGroup}, models.size());
    if (isNew) models.push_back({mesh.nodes});
    models[entry->second].meshes.push_back(&mesh);
  }
  return models;
}

template <class T>
std::span<const float> floatsOf(const std::vector<T>& items) {
  return {reinterpret_cast<const float*>(items.data()), items.size() * sizeof(T) / sizeof(float)};
}

raylathe::Geometries geometriesOf(const Model& model, std::span<const Treatment> treatments) {
  raylathe::Geometries geometries;
  for (Mesh* mesh : model.meshes) {
    const Treatment& treatment = treatments[mesh->material];
    if (treatment.box && mesh->boxes.empty()) mesh->boxes = {mesh->bounds()};
    if (treatment.box)
      geometries.emplace_back(raylathe::Boxes{floatsOf(mesh->boxes), treatment.opaque});
    else
      geometries.emplace_back(raylathe::Triangles{.vertices = floatsOf(mesh->vertices),
                                                  .indices = mesh->indices,
                                                  .stride = sizeof(Vertex) / sizeof(float),
                                                  .opaque = treatment.opaque});
  }
  return geometries;
}

Result<raylathe::TopLevel> buildLevels(const raylathe::Device& device, const Scene& scene,
                                       std::span<const Model> models, std::span<const Treatment> treatments,
                                       const raylathe::BuildOptions& options) {
  std::vector<raylathe::Geometries> geometries;
  for (const Model& model : models) geometries.push_back(geometriesOf(model, treatments));
  std::vector<raylathe::BottomLevel> bottoms =
      RL_TRY(raylathe::BottomLevel::buildAll(device, geometries, options));
  std::vector<raylathe::Instance> instances;
  uint32_t firstGeometry = 0;
  for (size_t i = 0; i < models.size(); ++i) {
    raylathe::Instance instance{
        .model = bottoms[i], .customIndex = firstGeometry, .firstHitGroup = firstGeometry};
    for (uint32_t node : models[i].nodes) {
      std::memcpy(instance.transform.data(), &scene.nodes[node], sizeof(instance.transform));
      instances.push_back(instance);
    }
    firstGeometry += models[i].meshes.size();
  }
  return raylathe::TopLevel::build(device, instances);
}

// Meshes lie here in the order of their models.
struct Tables {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Geometry> geometries;
  std::vector<uint32_t> hitGroups;
};

Tables tablesOf(std::span<const Model> models, std::span<const Treatment> treatments) {
  Tables tables;
  auto& [vertices, indices, geometries, hitGroups] = tables;
  for (const Model& model : models) {
    for (const Mesh* mesh : model.meshes) {
      auto [lower, upper] = mesh->bounds();
      geometries.push_back({lower, static_cast<uint32_t>(indices.size()), upper, mesh->material});
      hitGroups.push_back(treatments[mesh->material].hitGroup);
      for (uint32_t index : mesh->indices) indices.push_back(vertices.size() + index);
      vertices.insert(vertices.end(), mesh->vertices.begin(), mesh->vertices.end());
    }
  }
  return tables;
}

Result<std::vector<raylathe::Texture>> uploadTextures(const raylathe::Device& device,
                                                      std::vector<Texture> textures) {
  std::vector<raylathe::Texture> uploaded;
  for (Texture& texture : textures) {
    const raylathe::Format format = texture.isSrgb ? raylathe::Format::Rgba8Srgb : raylathe::Format::Rgba8;
    raylathe::Image image = RL_TRY(raylathe::Image::create(device, {texture.width, texture.height, format}));
    const std::string texels = std::move(texture.texels);  // so that only one is ever held twice
    RL_TRY(image.write(texels));
    uploaded.push_back({image, texture.sampler});
  }
  return uploaded;
}

// Assimp's vectors and colours copy themselves, though they are plain floats.
template <class T>
Result<Buffer> upload(const raylathe::Device& device, const std::vector<T>& items) {
  return Buffer::create(device, std::as_bytes(std::span(items)));
}

}  // namespace

Result<World> buildWorld(const raylathe::Device& device, Scene scene, std::span<const Treatment> treatments,
                         const raylathe::BuildOptions& options) {
  std::vector<Model> models = arrange(scene, treatments);
  raylathe::TopLevel structure = RL_TRY(buildLevels(device, scene, models, treatments, options));
  Tables tables = tablesOf(models, treatments);
  Buffer vertices = RL_TRY(upload(device, tables.vertices)), indices = RL_TRY(upload(device, tables.indices));
  Buffer geometries = RL_TRY(upload(device, tables.geometries)),
         materials = RL_TRY(upload(device, scene.materials));
  return World{structure,
               vertices,
               indices,
               geometries,
               materials,
               RL_TRY(uploadTextures(device, std::move(scene.textures))),
               std::move(tables.hitGroups)};
}

}  // namespace rl::tool
