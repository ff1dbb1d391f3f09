#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <strings.h>

#include <map>
#include <span>

#include "commands.h"
#include "files/picture.h"
#include "scene/import.h"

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

Result<Texture> load(const aiScene& file, const Path& scenePath, const std::string& name) {
  if (const aiTexture* embedded = file.GetEmbeddedTexture(name.c_str()))
    return aboutFile(scenePath.string() + ", image " + name, decodeEmbedded(*embedded));
  const Path path = findTexture(scenePath, name);
  return aboutFile(path, decode(RL_TRY(readFile(path, kMaxTextureFileSize))));
}

struct Use {
  std::string name;
  int wrapU = aiTextureMapMode_Wrap, wrapV = aiTextureMapMode_Wrap, magnify = 0;

  auto operator<=>(const Use&) const = default;

  raylathe::Sampler sampler() const {
    const Filter filter = magnify == kGltfNearest ? Filter::Nearest : Filter::Linear;
    return {.magnify = filter,
            .minify = filter,
            .mipmap = Filter::Nearest,
            .wrap = {wrapOf(wrapU), wrapOf(wrapV)}};
  }
};

// Assimp gives glTF's base colour texture as the diffuse one too.
std::optional<Use> baseColorTextureOf(const aiMaterial& material) {
  aiString name;
  if (material.Get(AI_MATKEY_TEXTURE_DIFFUSE(0), name) != AI_SUCCESS) return std::nullopt;
  Use use{name.C_Str()};
  material.Get(AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), use.wrapU);
  material.Get(AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0), use.wrapV);
  material.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(aiTextureType_DIFFUSE, 0), use.magnify);
  return use;
}

}  // namespace

Result<std::vector<int32_t>> importTextures(const raylathe::Device& device, const aiScene& file,
                                            const Path& path, Scene& scene) {
  const std::span materials(file.mMaterials, file.mNumMaterials);
  std::map<std::optional<Use>, int32_t> indices{{std::nullopt, kNoTexture}};
  std::vector<Use> uses;
  for (const aiMaterial* material : materials)
    if (std::optional<Use> use = baseColorTextureOf(*material);
        use && indices.emplace(use, kNoTexture).second)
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
    scene.textures.emplace_back(std::move(*loaded[i])).sampler = uses[i].sampler();
  }

  std::vector<int32_t> byMaterial;
  for (const aiMaterial* material : materials)
    byMaterial.push_back(indices.at(baseColorTextureOf(*material)));
  return byMaterial;
}

}  // namespace rl::tool
