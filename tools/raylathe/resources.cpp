#include "resources.h"

#include <algorithm>
#include <cstring>

namespace rl::tool {
namespace {

struct KnownResource {
  Offer offer;
  std::string_view name;
  std::string_view blockName;
  ResourceKind kind;
  std::string_view type;
};

constexpr KnownResource kKnown[] = {
    {Offer::Image, "rlImage", "", ResourceKind::StorageImage, "storage image"},
    {Offer::Frame, "rlFrame", "RlFrame", ResourceKind::UniformBuffer, "uniform buffer"},
    {Offer::Scene, "rlScene", "", ResourceKind::AccelerationStructure, "acceleration structure"},
    {Offer::Vertices, "rlVertices", "RlVertices", ResourceKind::StorageBuffer, "storage buffer"},
    {Offer::Indices, "rlIndices", "RlIndices", ResourceKind::StorageBuffer, "storage buffer"},
    {Offer::Geometries, "rlGeometries", "RlGeometries", ResourceKind::StorageBuffer, "storage buffer"},
    {Offer::Materials, "rlMaterials", "RlMaterials", ResourceKind::StorageBuffer, "storage buffer"},
    {Offer::Textures, "rlTextures", "", ResourceKind::CombinedImageSampler, "array of sampler2D"}};

std::string describe(const Resource& resource) {
  const std::string& name = resource.name.empty() ? resource.blockName : resource.name;
  return (name.empty() ? "the resource" : "'" + name + "'") + " at set " + std::to_string(resource.set) +
         ", binding " + std::to_string(resource.binding);
}

bool isOnlyOneOfItsKind(const Resource& resource, std::span<const ShaderFile> shaders) {
  for (const ShaderFile& shader : shaders)
    for (const Resource& other : shader.interface.resources)
      if (other.kind == resource.kind && (other.set != resource.set || other.binding != resource.binding))
        return false;
  return resource.count == 1;
}

Result<Offer> identify(const Resource& resource, std::span<const ShaderFile> shaders) {
  std::string list;
  for (const KnownResource& known : kKnown) {
    if (resource.name == known.name || (!known.blockName.empty() && resource.blockName == known.blockName)) {
      if (resource.kind == known.kind) return known.offer;
      return invalidInput(describe(resource), " has the wrong type; expected: ", known.type);
    }
    list.append("\n  ").append(known.name).append(" (").append(known.type).append(")");
  }
  if (isOnlyOneOfItsKind(resource, shaders)) {
    if (resource.kind == ResourceKind::StorageImage) return Offer::Image;
    if (resource.kind == ResourceKind::AccelerationStructure) return Offer::Scene;
  }
  return invalidInput("nothing to bind to ", describe(resource),
                      "; #include \"raylathe.glsl\" declares:", list);
}

Status matchShader(const ShaderFile& shader, std::span<const ShaderFile> shaders, bool hasScene,
                   std::vector<Binding>& bindings) {
  if (shader.interface.pushConstantSize != 0)
    return unsupported("raylathe run has no push constants to give; rlFrame holds the camera and the sample");
  for (const Resource& resource : shader.interface.resources) {
    Offer offer = RL_TRY(identify(resource, shaders));
    if (!hasScene && offer != Offer::Image && offer != Offer::Frame)
      return invalidInput(describe(resource), " needs a scene; give one with --scene FILE");
    auto same = std::ranges::find_if(bindings, [&](const Binding& binding) {
      return binding.resource.set == resource.set && binding.resource.binding == resource.binding;
    });
    if (same == bindings.end())
      bindings.push_back({resource, offer});
    else if (same->offer != offer)
      return invalidInput(describe(resource), " clashes with ", describe(same->resource));
  }
  return {};
}

template <class T>
std::span<const std::byte> bytesOf(const T& descriptor) {
  return std::as_bytes(std::span(&descriptor, 1));
}

std::span<const std::byte> bytesOf(Offer offer, const Descriptors& descriptors) {
  const World& world = descriptors.world;
  switch (offer) {
    case Offer::Image:
      return bytesOf(descriptors.image);
    case Offer::Frame:
      return bytesOf(descriptors.frame);
    case Offer::Scene:
      return bytesOf(world.structure);
    case Offer::Vertices:
      return bytesOf(world.vertices);
    case Offer::Indices:
      return bytesOf(world.indices);
    case Offer::Geometries:
      return bytesOf(world.geometries);
    case Offer::Materials:
      return bytesOf(world.materials);
    case Offer::Textures:
      return std::as_bytes(std::span(world.textures));
  }
  return {};
}

}  // namespace

Result<std::vector<Binding>> matchResources(std::span<const ShaderFile> shaders, bool hasScene) {
  std::vector<Binding> bindings;
  for (const ShaderFile& shader : shaders)
    RL_TRY(aboutFile(shader.path, matchShader(shader, shaders, hasScene, bindings)));
  if (std::ranges::count(bindings, Offer::Image, &Binding::offer) == 0)
    return invalidInput("no shader writes the picture; store each pixel in rlImage");
  return bindings;
}

uint32_t declaredImageFormat(std::span<const Binding> bindings) {
  return std::ranges::find(bindings, Offer::Image, &Binding::offer)->resource.imageFormat;
}

Result<std::vector<uint32_t>> bindResources(Arena& arena, const RootLayout& root,
                                            std::span<const Binding> bindings,
                                            const Descriptors& descriptors) {
  Memory* table = RL_TRY(arena.allocate(root.tableSize));
  uint64_t address = table->address();
  std::vector<uint32_t> words(root.signature.words);
  for (const auto& [resource, offer] : bindings) {
    const RootBinding& place = *findBinding(root.signature, resource);
    std::span<const std::byte> bytes = bytesOf(offer, descriptors);
    bytes = bytes.first(std::min<size_t>(bytes.size(), place.count * place.stride));
    RL_TRY(arena.device().transfers().upload(address + place.offset, bytes));
    std::memcpy(&words[place.tableWord], &address, sizeof(address));
  }
  return words;
}

}  // namespace rl::tool
