#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <stb/stb_image.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <span>

#include "commands.h"
#include "scene/import.h"

namespace rl::tool {
namespace {

using Filter = raylathe::Sampler::Filter;
using Wrap = raylathe::Sampler::Wrap;

constexpr size_t kMaxTextureFileSize = 1 << 30;
constexpr int kGltfNearest = 9728;
constexpr float kDefaultCutoff = 0.5f;

Result<Texture> decode(std::string_view bytes) {
  int width = 0, height = 0;
  std::unique_ptr<stbi_uc, void (*)(void*)> texels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), bytes.size(), &width, &height,
                            nullptr, 4),
      stbi_image_free);
  if (!texels) return invalidInput("not a readable image (", stbi_failure_reason(), ")");
  if (std::cmp_greater(std::max(width, height), raylathe::kMaxImageSide))
    return unsupported("more than ", raylathe::kMaxImageSide, " texels on a side");
  return Texture{
      uint32_t(width), uint32_t(height), {texels.get(), texels.get() + size_t{4} * width * height}};
}

Result<Texture> decodeEmbedded(const aiTexture& source) {
  if (source.mHeight == 0) return decode({reinterpret_cast<const char*>(source.pcData), source.mWidth});
  Texture texture{source.mWidth, source.mHeight};
  for (const aiTexel& texel : std::span(source.pcData, size_t{source.mWidth} * source.mHeight))
    texture.texels.insert(texture.texels.end(), {texel.r, texel.g, texel.b, texel.a});
  return texture;
}

std::string decodePercents(std::string name) {
  auto isDigit = [&](size_t i) { return std::isxdigit(static_cast<unsigned char>(name[i])) != 0; };
  for (size_t i = 0; i + 2 < name.size(); ++i)
    if (name[i] == '%' && isDigit(i + 1) && isDigit(i + 2))
      name.replace(i, 3, 1, static_cast<char>(std::stoi(name.substr(i + 1, 2), nullptr, 16)));
  return name;
}

std::optional<Path> findIgnoringCase(const Path& path) {
  std::error_code error;
  if (std::filesystem::exists(path, error)) return path;
  for (std::filesystem::directory_iterator entry(Path(".") / path.parent_path(), error), end; entry != end;
       entry.increment(error))
    if (strcasecmp(entry->path().filename().c_str(), path.filename().c_str()) == 0) return entry->path();
  return std::nullopt;
}

// glTF gives a URI, and other formats often keep a folder of the machine that wrote them.
Path findTexture(const Path& scenePath, const std::string& name) {
  Path named = pathNamedIn(scenePath, name);
  for (const Path& path :
       {named, pathNamedIn(scenePath, decodePercents(name)), scenePath.parent_path() / named.filename()})
    if (std::optional<Path> found = findIgnoringCase(path)) return *found;
  return named;
}

Wrap wrapOf(int mode) {
  if (mode == aiTextureMapMode_Mirror) return Wrap::MirroredRepeat;
  return mode == aiTextureMapMode_Wrap ? Wrap::Repeat : Wrap::ClampToEdge;
}

bool hasHoles(const Texture& texture) {
  for (size_t i = 3; i < texture.texels.size(); i += 4)
    if (texture.texels[i] < 255 * kDefaultCutoff) return true;
  return false;
}

class MaterialReader {
 public:
  MaterialReader(const aiScene& file, const Path& path, std::vector<Texture>& textures)
      : file_(file), path_(path), textures_(textures) {}

  // Assimp's Get leaves its result alone if the file has no such value.
  Material read(const aiMaterial& source) {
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
    material.baseColorTexture = textureOf(source);
    material.alphaCutoff = cutoffOf(source, material.baseColorTexture);
    return material;
  }

 private:
  // Assimp gives glTF's base colour texture as the diffuse one too.
  int32_t textureOf(const aiMaterial& source) {
    aiString name;
    if (source.Get(AI_MATKEY_TEXTURE_DIFFUSE(0), name) != AI_SUCCESS) return -1;
    int wrapU = aiTextureMapMode_Wrap, wrapV = aiTextureMapMode_Wrap, magnify = 0;
    source.Get(AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), wrapU);
    source.Get(AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0), wrapV);
    source.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(aiTextureType_DIFFUSE, 0), magnify);

    auto [entry, isNew] = indices_.try_emplace({name.C_Str(), wrapU, wrapV, magnify}, -1);
    if (!isNew) return entry->second;
    Result<Texture> texture = load(name.C_Str());
    if (!texture) {
      report("warning: leaving out a texture: " + texture.error().message);
      return -1;
    }
    Filter filter = magnify == kGltfNearest ? Filter::Nearest : Filter::Linear;
    texture->sampler = {.magnify = filter,
                        .minify = filter,
                        .mipmap = Filter::Nearest,
                        .wrap = {wrapOf(wrapU), wrapOf(wrapV)}};
    textures_.push_back(std::move(*texture));
    return entry->second = textures_.size() - 1;
  }

  Result<Texture> load(const char* name) const {
    if (const aiTexture* embedded = file_.GetEmbeddedTexture(name))
      return aboutFile(path_.string() + ", image " + name, decodeEmbedded(*embedded));
    Path path = findTexture(path_, name);
    std::string bytes = RL_TRY(readFile(path, kMaxTextureFileSize));
    return aboutFile(path, decode(bytes));
  }

  float cutoffOf(const aiMaterial& source, int32_t texture) const {
    aiString mode;
    if (source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode) != AI_SUCCESS)
      return texture >= 0 && hasHoles(textures_[texture]) ? kDefaultCutoff : 0;
    float cutoff = kDefaultCutoff;
    source.Get(AI_MATKEY_GLTF_ALPHACUTOFF, cutoff);
    return mode == aiString("OPAQUE") ? 0 : cutoff;
  }

  const aiScene& file_;
  const Path& path_;
  std::vector<Texture>& textures_;
  std::map<std::tuple<std::string, int, int, int>, int32_t> indices_;
};

}  // namespace

std::vector<uint32_t> importMaterials(const aiScene& file, const Path& path, Scene& scene) {
  MaterialReader reader(file, path, scene.textures);
  std::vector<uint32_t> uvSets;
  for (const aiMaterial* source : std::span(file.mMaterials, file.mNumMaterials)) {
    scene.materials.push_back(reader.read(*source));
    scene.materialNames.emplace_back(source->GetName().C_Str());
    int uvSet = 0;
    source->Get(AI_MATKEY_UVWSRC_DIFFUSE(0), uvSet);
    uvSets.push_back(uvSet);
  }
  return uvSets;
}

}  // namespace rl::tool
