#include "world.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <map>

#include "bvh/build.h"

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

// Returns the structure's address.
Result<uint64_t> buildStructure(Arena& arena, const bvh::BuildInput& input) {
  bvh::Sizes sizes = bvh::sizesOf(input);
  Memory* storage = RL_TRY(arena.allocate(sizes.storage));
  auto scratch = std::make_unique_for_overwrite<std::byte[]>(sizes.buildScratch);
  RL_TRY(bvh::build(input, {storage->host(), sizes.storage}, {scratch.get(), sizes.buildScratch},
                    arena.device().workers()));
  return storage->address();
}

Result<uint64_t> buildBottomLevel(Arena& arena, const Model& model, std::span<const Treatment> treatments) {
  bvh::BuildInput input{.flags = bvh::kBuildFastTrace};
  std::vector<Bounds> boxes(model.meshes.size());
  for (size_t i = 0; i < model.meshes.size(); ++i) {
    const Mesh& mesh = *model.meshes[i];
    const Treatment& treatment = treatments[mesh.material];
    bvh::Geometry& geometry = input.geometries.emplace_back();
    geometry.flags = treatment.opaque ? bvh::kGeometryOpaque : bvh::kGeometryNoDuplicateAnyHit;
    if (treatment.box) {
      boxes[i] = mesh.bounds();
      geometry.data = bvh::Boxes{&boxes[i], sizeof(Bounds)};
      geometry.count = 1;
    } else {
      geometry.data = bvh::Triangles{.vertices = mesh.vertices.data(),
                                     .stride = sizeof(Vertex),
                                     .indices = mesh.indices.data(),
                                     .indexType = bvh::IndexType::Uint32};
      geometry.count = mesh.indices.size() / 3;
    }
  }
  return buildStructure(arena, input);
}

Result<uint64_t> buildLevels(Arena& arena, const Scene& scene, std::span<const Model> models,
                             std::span<const Treatment> treatments) {
  if (scene.meshes.size() > bvh::kMaxGeometries)
    return unsupported("the scene has more than ", bvh::kMaxGeometries, " meshes");
  std::vector<bvh::Instance> instances;
  uint32_t firstGeometry = 0;
  for (const Model& model : models) {
    bvh::Instance instance{.customIndex = firstGeometry, .mask = 0xff, .tableOffset = firstGeometry};
    instance.reference = RL_TRY(buildBottomLevel(arena, model, treatments));
    for (uint32_t node : model.nodes) {
      std::memcpy(instance.transform, &scene.nodes[node], sizeof(instance.transform));
      instances.push_back(instance);
    }
    firstGeometry += model.meshes.size();
  }
  bvh::Geometry geometry{bvh::Instances{instances.data()}, static_cast<uint32_t>(instances.size())};
  return buildStructure(arena, {bvh::Level::Top, {geometry}, bvh::kBuildFastTrace});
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
  Memory* memory = RL_TRY(arena.allocate(layout.size));
  RL_TRY(copyBufferToImage(std::as_bytes(std::span(texture.texels)).data(), {}, {layout, memory->host()},
                           {.extent = layout.extent}));
  return TextureDescriptor{RL_TRY(describeImage(layout, memory->address())),
                           describeSampler(texture.sampler)};
}

}  // namespace

Result<World> buildWorld(Arena& arena, Scene scene, std::span<const Treatment> treatments) {
  std::vector<Model> models = arrange(scene, treatments);
  World world;
  world.structure.address = RL_TRY(buildLevels(arena, scene, models, treatments));
  RL_TRY(uploadMeshes(arena, models, treatments, world));
  world.materials = RL_TRY(arena.upload(scene.materials));
  for (const Texture& texture : scene.textures)
    world.textures.push_back(RL_TRY(uploadTexture(arena, texture)));
  return world;
}

}  // namespace rl::tool
