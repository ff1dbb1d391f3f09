#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include <cmath>

#include "scene/import.h"

namespace rl::tool {
namespace {

constexpr float kDefaultCutoff = 0.5f;

bool hasHoles(const Texture& texture) {
  for (size_t i = 3; i < texture.texels.size(); i += 4)
    if (uint8_t(texture.texels[i]) < 255 * kDefaultCutoff) return true;
  return false;
}

// Assimp's Get leaves its result alone if the file has no such value.
Material surfaceOf(const aiMaterial& source) {
  Material material;
  source.Get(AI_MATKEY_COLOR_DIFFUSE, material.baseColor);
  source.Get(AI_MATKEY_BASE_COLOR, material.baseColor);
  source.Get(AI_MATKEY_OPACITY, material.baseColor.a);
  source.Get(AI_MATKEY_COLOR_EMISSIVE, material.emission);
  if (float strength; source.Get(AI_MATKEY_EMISSIVE_INTENSITY, strength) == AI_SUCCESS)
    material.emission = material.emission * strength;
  source.Get(AI_MATKEY_METALLIC_FACTOR, material.metallic);
  if (float exponent; source.Get(AI_MATKEY_SHININESS, exponent) == AI_SUCCESS && exponent > 0)
    material.roughness = std::pow(2 / (exponent + 2), 0.25f);
  source.Get(AI_MATKEY_ROUGHNESS_FACTOR, material.roughness);
  source.Get(AI_MATKEY_TRANSMISSION_FACTOR, material.transmission);
  if (float ior; source.Get(AI_MATKEY_REFRACTI, ior) == AI_SUCCESS && ior > 1) material.ior = ior;
  return material;
}

// Nothing if the format does not say how alpha is meant.
std::optional<float> cutoffOf(const aiMaterial& source) {
  aiString mode;
  if (source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode) != AI_SUCCESS) return std::nullopt;
  float cutoff = kDefaultCutoff;
  source.Get(AI_MATKEY_GLTF_ALPHACUTOFF, cutoff);
  return mode == aiString("OPAQUE") ? 0 : cutoff;
}

}  // namespace

std::vector<uint32_t> importMaterials(const aiScene& file, std::span<const int32_t> textures, Scene& scene) {
  std::vector<uint32_t> uvSets;
  for (size_t i = 0; i < file.mNumMaterials; ++i) {
    const aiMaterial& source = *file.mMaterials[i];
    Material& material = scene.materials.emplace_back(surfaceOf(source));
    material.baseColorTexture = textures[i];
    if (const std::optional<float> cutoff = cutoffOf(source))
      material.alphaCutoff = *cutoff;
    else if (textures[i] != kNoTexture && hasHoles(scene.textures[textures[i]]))
      material.alphaCutoff = kDefaultCutoff;
    scene.materialNames.emplace_back(source.GetName().C_Str());
    int uvSet = 0;
    source.Get(AI_MATKEY_UVWSRC_DIFFUSE(0), uvSet);
    uvSets.push_back(uvSet);
  }
  return uvSets;
}

}  // namespace rl::tool
