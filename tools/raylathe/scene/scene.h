// A scene as its file gives it. Vertex and Material have the layouts that raylathe.glsl and raylathe.cl
// declare.
#pragma once

#include <assimp/types.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "files/files.h"
#include "raylathe/image.h"

namespace rl::tool {

using Vec3 = aiVector3D;
using Matrix = aiMatrix4x4;  // by rows

struct Bounds {
  Vec3 lower{std::numeric_limits<float>::max()};
  Vec3 upper{std::numeric_limits<float>::lowest()};

  // Ignores what is not finite.
  void add(const Vec3& point);
};

struct Vertex {
  Vec3 position;
  float u = 0;
  Vec3 normal;
  float v = 0;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Bounds> boxes;  // in place of triangles
  uint32_t material = 0;
  std::vector<uint32_t> nodes;  // where it appears

  Bounds bounds() const;
};

constexpr int32_t kNoTexture = -1;

struct alignas(16) Material {
  aiColor4D baseColor{0.8f, 0.8f, 0.8f, 1};
  aiColor3D emission;
  float metallic = 0;
  float roughness = 1;
  float transmission = 0;
  float ior = 1.5f;
  float alphaCutoff = 0;
  int32_t baseColorTexture = kNoTexture;
  int32_t emissionTexture = kNoTexture;
  int32_t metallicRoughnessTexture = kNoTexture;
  uint32_t blends = 0;
};

struct Texture {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string texels;  // red, green, blue and alpha
  bool isSrgb = true;
  raylathe::Sampler sampler;
};

// Looks along -z, with y up.
struct Camera {
  Matrix toWorld;
  float tanHalfFov = 0.36f;  // vertical
};

struct Scene {
  static constexpr uint32_t kWorldNode = 0;

  std::vector<Matrix> nodes{Matrix()};  // each from object to world space
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<std::string> materialNames;
  std::vector<Texture> textures;
  Camera camera;
  std::vector<std::string> sources;  // the files that it was read from
};

// `aspect` is the picture's width over its height. A texture that cannot be read is reported and left out.
Result<Scene> loadScene(const raylathe::Device& device, const Path& path, float aspect);

}  // namespace rl::tool
