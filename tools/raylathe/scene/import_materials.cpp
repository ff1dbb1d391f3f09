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

// glTF's older model. A surface with no diffuse colour is a metal.
void applySpecularGlossiness(const aiMaterial& source, Material& material) {
  float glossiness;
  if (source.Get(AI_MATKEY_GLOSSINESS_FACTOR, glossiness) != AI_SUCCESS) return;
  aiColor4D& color = material.baseColor;
  source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
  // The factor is applied to the texture as it is loaded.
  material.roughness = source.GetTextureCount(aiTextureType_SPECULAR) ? 1 : 1 - glossiness;
  material.metallic = color.IsBlack();
  if (aiColor3D specular; color.IsBlack() && source.Get(AI_MATKEY_COLOR_SPECULAR, specular) == AI_SUCCESS)
    color = {specular.r, specular.g, specular.b, color.a};
}

void applyAlphaMode(const aiMaterial& source, Material& material) {
  aiString mode;
  source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
  material.blends = mode == aiString("BLEND");
  if (material.blends) material.alphaCutoff = kDefaultCutoff;
  if (mode == aiString("MASK")) source.Get(AI_MATKEY_GLTF_ALPHACUTOFF, material.alphaCutoff);
}

// KHR_texture_transform. Assimp states it for rows that count from the bottom, and turns about the centre.
aiMatrix3x3 gltfTransformOf(const aiUVTransform& given) {
  const float cosine = std::cos(given.mRotation), sine = -std::sin(given.mRotation);
  const aiVector2D scale = given.mScaling;
  const float u = given.mTranslation.x - scale.x * (1 + sine - cosine) / 2;
  const float v = 1 - given.mTranslation.y - scale.y * (3 - sine - cosine) / 2;
  return {cosine * scale.x, sine * scale.y, u, -sine * scale.x, cosine * scale.y, v, 0, 0, 1};
}

// A vertex has one pair of coordinates, so the first texture decides for all.
UvMapping mappingOf(const aiMaterial& source) {
  UvMapping mapping;
  for (aiTextureType role : kTextureTypes) {
    const aiTextureType type = typeServingAs(role, source);
    if (source.GetTextureCount(type) == 0) continue;
    source.Get(AI_MATKEY_UVWSRC(type, 0), mapping.set);
    if (aiUVTransform given;
        isOfGltf(source) && source.Get(AI_MATKEY_UVTRANSFORM(type, 0), given) == AI_SUCCESS)
      mapping.transform = gltfTransformOf(given);
    break;
  }
  return mapping;
}

}  // namespace

bool isOfGltf(const aiMaterial& material) {
  aiString mode;
  return material.Get(AI_MATKEY_GLTF_ALPHAMODE, mode) == AI_SUCCESS;
}

aiTextureType typeServingAs(aiTextureType role, const aiMaterial& material) {
  float glossiness;
  const bool isGlossy =
      isOfGltf(material) && material.Get(AI_MATKEY_GLOSSINESS_FACTOR, glossiness) == AI_SUCCESS;
  return role == aiTextureType_METALNESS && isGlossy ? aiTextureType_SPECULAR : role;
}

std::vector<UvMapping> importMaterials(const aiScene& file, std::span<const MaterialTextures> textures,
                                       Scene& scene) {
  std::vector<UvMapping> mappings;
  for (size_t i = 0; i < file.mNumMaterials; ++i) {
    const aiMaterial& source = *file.mMaterials[i];
    Material& material = scene.materials.emplace_back(surfaceOf(source));
    const auto [baseColor, emission, metallicRoughness] = textures[i];
    material.baseColorTexture = baseColor;
    material.emissionTexture = emission;
    material.metallicRoughnessTexture = metallicRoughness;
    // Beside a texture these factors are usually 1, and alone they would make all of the surface glow or
    // shine.
    if (emission == kNoTexture && source.GetTextureCount(aiTextureType_EMISSIVE)) material.emission = {};
    if (metallicRoughness == kNoTexture && source.GetTextureCount(aiTextureType_METALNESS))
      material.metallic = 0;
    if (isOfGltf(source)) {
      applySpecularGlossiness(source, material);
      applyAlphaMode(source, material);
    } else if (baseColor != kNoTexture && hasHoles(scene.textures[baseColor])) {
      material.alphaCutoff = kDefaultCutoff;
    }
    scene.materialNames.emplace_back(source.GetName().C_Str());
    mappings.push_back(mappingOf(source));
  }
  return mappings;
}

}  // namespace rl::tool
