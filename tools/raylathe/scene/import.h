// The parts of loadScene.
#pragma once

#include <assimp/scene.h>

#include <array>
#include <memory>
#include <span>

#include "scene/scene.h"

namespace rl::tool {

// Reports the errors that Assimp reads past, and adds the files that it reads to `sources`.
Result<std::unique_ptr<const aiScene>> importFile(const Path& path, std::vector<std::string>& sources);

// For the end of an error about a file that may be in UTF-16, as only some formats allow.
std::string hintOfEncoding(const Path& path);

// Assimp gives glTF's base colour as the diffuse one too, and its metallic-roughness texture as metalness.
constexpr std::array kTextureTypes{aiTextureType_DIFFUSE, aiTextureType_EMISSIVE, aiTextureType_METALNESS};

// For each of those types, an index or kNoTexture.
using MaterialTextures = std::array<int32_t, kTextureTypes.size()>;

// Which of a mesh's coordinates its material's textures use, and how.
struct UvMapping {
  int set = 0;
  std::optional<aiMatrix3x3> transform;
};

bool isOfGltf(const aiMaterial& material);

// The one of kTextureTypes itself, but a specular-glossiness texture stands in for a metallic-roughness one.
aiTextureType typeServingAs(aiTextureType role, const aiMaterial& material);

// Gives each material's.
Result<std::vector<MaterialTextures>> importTextures(const raylathe::Device& device, const aiScene& file,
                                                     const Path& path, Scene& scene);

// Gives each material's.
std::vector<UvMapping> importMaterials(const aiScene& file, std::span<const MaterialTextures> textures,
                                       Scene& scene);

// From the front, a little above and to the right, and just far enough away.
Camera frameScene(const Scene& scene, float aspect);

// The file's first perspective camera, or else one that shows all the scene's meshes.
Camera chooseCamera(const aiScene& file, const Scene& scene, float aspect);

}  // namespace rl::tool
