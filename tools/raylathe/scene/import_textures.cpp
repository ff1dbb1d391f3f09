#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "commands.h"
#include "files/picture.h"
#include "scene/import.h"
#include "scene/scene_files.h"

namespace rl::tool {
namespace {

using Filter = raylathe::Sampler::Filter;
using Wrap = raylathe::Sampler::Wrap;

constexpr size_t kMaxTextureFileSize = 1 << 30;
constexpr int kGltfNearest = 9728;

Result<Texture> decode(std::string_view file) {
  Array texels = RL_TRY(decodeAsRgbaBytes(file));
  return Texture{uint32_t(texels.shape[2]), uint32_t(texels.shape[1]), std::move(texels.bytes)};
}

Result<Texture> decodeEmbedded(const aiTexture& source) {
  if (source.mHeight == 0) return decode({reinterpret_cast<const char*>(source.pcData), source.mWidth});
  Texture texture{source.mWidth, source.mHeight};
  for (const aiTexel& texel : std::span(source.pcData, size_t{source.mWidth} * source.mHeight))
    texture.texels.append({char(texel.r), char(texel.g), char(texel.b), char(texel.a)});
  return texture;
}

// Many formats keep a folder of the machine that wrote them.
Path findTexture(const Path& scenePath, const std::string& name) {
  const Path named = pathNamedIn(scenePath, name);
  if (std::optional<Path> found = findNamedFile(named)) return *found;
  return findNamedFile(scenePath.parent_path() / named.filename()).value_or(named);
}

Wrap wrapOf(int mode) {
  if (mode == aiTextureMapMode_Mirror) return Wrap::MirroredRepeat;
  return mode == aiTextureMapMode_Wrap ? Wrap::Repeat : Wrap::ClampToEdge;
}

Result<Texture> load(const aiScene& file, const Path& scenePath, const std::string& name) {
  if (const aiTexture* embedded = file.GetEmbeddedTexture(name.c_str()))
    return aboutFile(scenePath.string() + ", image " + name, decodeEmbedded(*embedded));
  const Path path = findTexture(scenePath, name);
  return aboutFile(path, decode(RL_TRY(readFile(path, kMaxTextureFileSize))));
}

struct Use {
  std::string name;
  bool isSrgb = true;
  int wrapU = aiTextureMapMode_Wrap, wrapV = aiTextureMapMode_Wrap, magnify = 0;
  std::optional<float> glossiness;  // the factor of a specular-glossiness texture

  auto operator<=>(const Use&) const = default;

  raylathe::Sampler sampler() const {
    const Filter filter = magnify == kGltfNearest ? Filter::Nearest : Filter::Linear;
    return {.magnify = filter,
            .minify = filter,
            .mipmap = Filter::Nearest,
            .wrap = {wrapOf(wrapU), wrapOf(wrapV)}};
  }
};

std::optional<Use> textureOf(const aiMaterial& material, aiTextureType role) {
  const aiTextureType type = typeServingAs(role, material);
  // Only glTF says that metalness is in blue and roughness in green.
  const bool isColor = role != aiTextureType_METALNESS;
  aiString name;
  if (material.Get(AI_MATKEY_TEXTURE(type, 0), name) != AI_SUCCESS || !(isColor || isOfGltf(material)))
    return std::nullopt;
  Use use{name.C_Str(), isColor};
  material.Get(AI_MATKEY_MAPPINGMODE_U(type, 0), use.wrapU);
  material.Get(AI_MATKEY_MAPPINGMODE_V(type, 0), use.wrapV);
  material.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), use.magnify);
  if (type != role) material.Get(AI_MATKEY_GLOSSINESS_FACTOR, use.glossiness.emplace());
  return use;
}

// Glossiness is in alpha. Roughness goes in green, and blue leaves the material's metalness as it is.
void convertGlossiness(Texture& texture, float factor) {
  for (size_t i = 0; i < texture.texels.size(); i += 4) {
    const long roughness = 255 - std::lround(std::clamp(factor, 0.f, 1.f) * uint8_t(texture.texels[i + 3]));
    texture.texels.replace(i, 4, {0, char(roughness), char(255), char(255)});
  }
}

}  // namespace

Result<std::vector<MaterialTextures>> importTextures(const raylathe::Device& device, const aiScene& file,
                                                     const Path& path, Scene& scene) {
  const std::span materials(file.mMaterials, file.mNumMaterials);
  std::map<std::optional<Use>, int32_t> indices{{std::nullopt, kNoTexture}};
  std::vector<Use> uses;
  for (aiTextureType type : kTextureTypes)
    for (const aiMaterial* material : materials)
      if (std::optional<Use> use = textureOf(*material, type); use && indices.emplace(use, kNoTexture).second)
        uses.push_back(*use);

  std::vector<Result<Texture>> loaded(uses.size(), Texture());
  RL_TRY(device.forEach(uses.size(), [&](size_t i) {
    loaded[i] = load(file, path, uses[i].name);
    return Status();
  }));
  for (size_t i = 0; i < uses.size(); ++i) {
    if (!loaded[i]) {
      report("warning: leaving out a texture: " + loaded[i].error().message);
      continue;
    }
    indices[uses[i]] = int32_t(scene.textures.size());
    Texture& texture = scene.textures.emplace_back(std::move(*loaded[i]));
    if (const std::optional<float> factor = uses[i].glossiness) convertGlossiness(texture, *factor);
    texture.isSrgb = uses[i].isSrgb;
    texture.sampler = uses[i].sampler();
    scene.sources.push_back(findTexture(path, uses[i].name));
  }

  std::vector<MaterialTextures> byMaterial;
  for (const aiMaterial* material : materials)
    std::ranges::transform(kTextureTypes, byMaterial.emplace_back().begin(),
                           [&](aiTextureType type) { return indices.at(textureOf(*material, type)); });
  return byMaterial;
}

}  // namespace rl::tool
