#include "world.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <map>

#include "runtime/structures.h"

namespace rl::tool {
namespace {

// RlGeometry in raylathe.glsl.
struct Geometry {
  Vec3 lower;
  uint32_t firstIndex;
  Vec3 upper;
  uint32_t material;
};

// Meshes that appear at the same nodes, and share a bottom level.
struct Model {
  std::vector<uint32_t> nodes;
  std::vector<const Mesh*> meshes;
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

const void* inputAt(const abi::BufferDescriptor& buffer, size_t offset = 0) {
  return reinterpret_cast<const void*>(buffer.address + offset);
}

// Meshes lie in the world's buffers in the order of their models.
Result<std::vector<bvh::BuildInput>> describeBottomLevels(Arena& arena, std::span<const Model> models,
                                                          std::span<const Treatment> treatments,
                                                          const World& world) {
  std::vector<bvh::BuildInput> inputs;
  size_t firstIndex = 0;
  for (const Model& model : models) {
    inputs.push_back({.flags = bvh::kBuildFastTrace});
    for (const Mesh* mesh : model.meshes) {
      const Treatment& treatment = treatments[mesh->material];
      bvh::Geometry& geometry = inputs.back().geometries.emplace_back();
      geometry.flags = treatment.opaque ? bvh::kGeometryOpaque : bvh::kGeometryNoDuplicateAnyHit;
      if (treatment.box) {
        geometry.data =
            bvh::Boxes{inputAt(RL_TRY(arena.upload(std::vector{mesh->bounds()}))), sizeof(Bounds)};
        geometry.count = 1;
      } else {
        geometry.data = bvh::Triangles{.vertices = inputAt(world.vertices),
                                       .stride = sizeof(Vertex),
                                       .indices = inputAt(world.indices, firstIndex * sizeof(uint32_t)),
                                       .indexType = bvh::IndexType::Uint32};
        geometry.count = mesh->indices.size() / 3;
      }
      firstIndex += mesh->indices.size();
    }
  }
  return inputs;
}

// Returns the top level's address.
Result<uint64_t> buildLevels(Arena& arena, const Scene& scene, std::span<const Model> models,
                             std::span<const bvh::BuildInput> bottomLevels) {
  std::vector<std::unique_ptr<Memory>> bottoms = RL_TRY(buildStructures(arena.device(), bottomLevels));
  std::vector<bvh::Instance> instances;
  uint32_t firstGeometry = 0;
  for (size_t i = 0; i < models.size(); ++i) {
    bvh::Instance instance{.customIndex = firstGeometry, .mask = 0xff, .tableOffset = firstGeometry};
    instance.reference = arena.adopt(std::move(bottoms[i]))->address();
    for (uint32_t node : models[i].nodes) {
      std::memcpy(instance.transform, &scene.nodes[node], sizeof(instance.transform));
      instances.push_back(instance);
    }
    firstGeometry += models[i].meshes.size();
  }
  bvh::Geometry geometry{bvh::Instances{inputAt(RL_TRY(arena.upload(instances)))},
                         static_cast<uint32_t>(instances.size())};
  bvh::BuildInput top{bvh::Level::Top, {geometry}, bvh::kBuildFastTrace};
  return arena.adopt(std::move(RL_TRY(buildStructures(arena.device(), {&top, 1})).front()))->address();
}

Status uploadMeshes(Arena& arena, std::span<const Model> models, std::span<const Treatment> treatments,
                    World& world) {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Geometry> geometries;
  for (const Model& model : models) {
    for (const Mesh* mesh : model.meshes) {
      auto [lower, upper] = mesh->bounds();
      geometries.push_back({lower, static_cast<uint32_t>(indices.size()), upper, mesh->material});
      world.hitGroups.push_back(treatments[mesh->material].hitGroup);
      for (uint32_t index : mesh->indices) indices.push_back(vertices.size() + index);
      vertices.insert(vertices.end(), mesh->vertices.begin(), mesh->vertices.end());
    }
  }
  world.vertices = RL_TRY(arena.upload(vertices));
  world.indices = RL_TRY(arena.upload(indices));
  world.geometries = RL_TRY(arena.upload(geometries));
  return {};
}

Result<TextureDescriptor> uploadTexture(Arena& arena, const Texture& texture) {
  ImageLayout layout = RL_TRY(layOutImage(VK_FORMAT_R8G8B8A8_SRGB, {texture.width, texture.height, 1}));
  uint64_t texels = RL_TRY(arena.upload(texture.texels)).address;
  return TextureDescriptor{RL_TRY(describeImage(layout, texels)), describeSampler(texture.sampler)};
}

}  // namespace

Result<World> buildWorld(Arena& arena, Scene scene, std::span<const Treatment> treatments) {
  if (scene.meshes.size() > bvh::kMaxGeometries)
    return unsupported("the scene has more than ", bvh::kMaxGeometries, " meshes");
  std::vector<Model> models = arrange(scene, treatments);
  World world;
  RL_TRY(uploadMeshes(arena, models, treatments, world));
  std::vector<bvh::BuildInput> bottomLevels = RL_TRY(describeBottomLevels(arena, models, treatments, world));
  world.structure.address = RL_TRY(buildLevels(arena, scene, models, bottomLevels));
  world.materials = RL_TRY(arena.upload(scene.materials));
  for (const Texture& texture : scene.textures)
    world.textures.push_back(RL_TRY(uploadTexture(arena, texture)));
  return world;
}

}  // namespace rl::tool
