#include "scene/scene.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "scene/import.h"

namespace rl::tool {
namespace {

static_assert(sizeof(Vertex) == 32 && sizeof(Material) == 64);

Mesh importMesh(const aiMesh& source, const UvMapping& mapping) {
  Mesh mesh{.vertices = std::vector<Vertex>(source.mNumVertices), .material = source.mMaterialIndex};
  const Vec3* uvs = source.mTextureCoords[source.HasTextureCoords(mapping.set) ? mapping.set : 0];
  for (uint32_t i = 0; i < source.mNumVertices; ++i) {
    Vertex& vertex = mesh.vertices[i];
    vertex.position = source.mVertices[i];
    if (source.mNormals && std::isfinite(source.mNormals[i].SquareLength()))
      vertex.normal = source.mNormals[i];
    if (uvs) {
      Vec3 uv(uvs[i].x, 1 - uvs[i].y, 1);  // Assimp counts from the bottom row
      if (mapping.transform) uv *= *mapping.transform;
      vertex.u = uv.x;
      vertex.v = uv.y;
    }
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces))
    if (face.mNumIndices == 3) mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
  return mesh;
}

void importNodes(const aiNode& root, Scene& scene) {
  std::vector<std::pair<const aiNode*, uint32_t>> queue{{&root, Scene::kWorldNode}};
  for (size_t next = 0; next < queue.size(); ++next) {
    auto [node, parent] = queue[next];
    uint32_t index = scene.nodes.size();
    scene.nodes.push_back(scene.nodes[parent] * node->mTransformation);
    for (uint32_t mesh : std::span(node->mMeshes, node->mNumMeshes))
      scene.meshes[mesh].nodes.push_back(index);
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
      queue.emplace_back(child, index);
  }
}

}  // namespace

void Bounds::add(const Vec3& point) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(point[axis])) continue;
    lower[axis] = std::min(lower[axis], point[axis]);
    upper[axis] = std::max(upper[axis], point[axis]);
  }
}

Bounds Mesh::bounds() const {
  Bounds bounds;
  for (uint32_t index : indices) bounds.add(vertices[index].position);
  for (const Bounds& box : boxes) {
    bounds.add(box.lower);
    bounds.add(box.upper);
  }
  return bounds;
}

Result<Scene> loadScene(const raylathe::Device& device, const Path& path, float aspect) {
  Scene scene;
  std::unique_ptr<const aiScene> file = RL_TRY(importFile(path, scene.sources));
  const std::vector<MaterialTextures> textures = RL_TRY(importTextures(device, *file, path, scene));
  const std::vector<UvMapping> mappings = importMaterials(*file, textures, scene);
  for (const aiMesh* mesh : std::span(file->mMeshes, file->mNumMeshes))
    scene.meshes.push_back(importMesh(*mesh, mappings[mesh->mMaterialIndex]));
  importNodes(*file->mRootNode, scene);
  std::erase_if(scene.meshes, [](const Mesh& mesh) { return mesh.indices.empty() || mesh.nodes.empty(); });
  if (scene.meshes.empty())
    return invalidInput("the scene ", path.string(), " has no triangles", hintOfEncoding(path));
  scene.camera = chooseCamera(*file, scene, aspect);
  return scene;
}

}  // namespace rl::tool
