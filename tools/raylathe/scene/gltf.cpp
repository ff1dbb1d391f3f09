#include "scene/gltf.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

#include "commands.h"
#include "support/align.h"

namespace rl::tool {
namespace {

using Json = nlohmann::json;

// Without these, the shapes or the textures of a scene are other than its author saw.
constexpr std::string_view kUnread[] = {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                        "KHR_meshopt_compression", "KHR_mesh_quantization"};
constexpr std::string_view kUnreadTextures[] = {"EXT_texture_avif", "EXT_texture_webp", "KHR_texture_basisu",
                                                "MSFT_texture_dds"};

// With the header of the first chunk, which is the JSON.
struct GlbHeader {
  char magic[4];
  uint32_t version, fileSize, jsonSize, chunkType;
};

bool lists(const Json& document, const char* list, std::string_view extension) {
  return std::ranges::count(document.value(list, std::vector<std::string>()), extension) != 0;
}

Status checkExtensions(const Path& path, const Json& document) {
  for (std::string_view name : kUnread)
    if (lists(document, "extensionsRequired", name)) return unsupported("it requires the extension ", name);
  auto warn = [&](std::string_view name) {
    report("warning: " + path.string() + ": ignoring the extension " + std::string(name));
  };
  if (lists(document, "extensionsUsed", kUnread[0])) warn(kUnread[0]);
  for (std::string_view name : kUnreadTextures)
    if (lists(document, "extensionsRequired", name)) warn(name);
  return {};
}

bool applyEmissiveStrengths(Json& document) {
  constexpr const char* kExtension = "KHR_materials_emissive_strength";
  if (!lists(document, "extensionsUsed", kExtension)) return false;
  for (Json& material : document.at("materials")) {
    if (!material.contains("emissiveFactor") || !material.value("extensions", Json()).contains(kExtension))
      continue;
    const double strength = material["extensions"][kExtension].value("emissiveStrength", 1.0);
    for (Json& factor : material["emissiveFactor"]) factor = factor.get<double>() * strength;
    material["extensions"].erase(kExtension);
  }
  return true;
}

// A texture's transform may choose another set of coordinates, which Assimp does not read.
bool applyChoicesOfCoordinates(Json& document) {
  const Json::json_pointer chosen("/extensions/KHR_texture_transform/texCoord");
  if (!document.contains("materials")) return false;
  bool isChanged = false;
  for (std::vector<Json*> pending{&document["materials"]}; !pending.empty();) {
    Json& value = *pending.back();
    pending.pop_back();
    if (value.contains(chosen)) {
      value["texCoord"] = value[chosen];
      isChanged = true;
    } else if (value.is_structured()) {
      for (Json& member : value) pending.push_back(&member);
    }
  }
  return isChanged;
}

// Assimp ties a camera to its node by the node's name, which other nodes may have too. One without a name
// gets its own.
bool forgetNamesOfCameras(Json& document) {
  size_t forgotten = 0;
  for (Json& node : document.at("nodes"))
    if (node.contains("camera")) forgotten += node.erase("name");
  return forgotten != 0;
}

}  // namespace

Result<std::string> prepareGltf(const Path& path, std::string file) {
  GlbHeader header{};
  const bool isBinary = file.starts_with("glTF") && file.size() >= sizeof header;
  if (isBinary) std::memcpy(&header, file.data(), sizeof header);
  std::string text;
  try {
    Json document =
        Json::parse(isBinary ? std::string_view(file).substr(sizeof header, header.jsonSize) : file);
    RL_TRY(checkExtensions(path, document));
    const bool isBrighter = applyEmissiveStrengths(document);
    const bool isRemapped = applyChoicesOfCoordinates(document);
    if (!forgetNamesOfCameras(document) && !isBrighter && !isRemapped) return file;
    text = document.dump();
  } catch (const Json::exception&) {
    return file;
  }
  if (!isBinary) return text;
  text.resize(alignUp(text.size(), sizeof(uint32_t)), ' ');
  file.replace(sizeof header, header.jsonSize, text);
  header.jsonSize = text.size();
  header.fileSize = file.size();
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

}  // namespace rl::tool
