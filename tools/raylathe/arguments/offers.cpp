#include "arguments/offers.h"

#include <algorithm>

#include "scene/world.h"

namespace rl::tool {
namespace {

using Kind = raylathe::Parameter::Kind;

struct KnownResource {
  Offer offer;
  std::string_view name;
  std::string_view blockName;
  Kind kind;
  std::string_view type;
  size_t elementSize = 0;
};

constexpr KnownResource kKnown[] = {
    {Offer::Image, "rlImage", "", Kind::StorageImage, "storage image"},
    {Offer::Frame, "rlFrame", "RlFrame", Kind::UniformBuffer, "uniform buffer", sizeof(Frame)},
    {Offer::Scene, "rlScene", "", Kind::TopLevel, "acceleration structure"},
    {Offer::Vertices, "rlVertices", "RlVertices", Kind::StorageBuffer, "storage buffer", sizeof(Vertex)},
    {Offer::Indices, "rlIndices", "RlIndices", Kind::StorageBuffer, "storage buffer", sizeof(uint32_t)},
    {Offer::Geometries, "rlGeometries", "RlGeometries", Kind::StorageBuffer, "storage buffer",
     sizeof(Geometry)},
    {Offer::Materials, "rlMaterials", "RlMaterials", Kind::StorageBuffer, "storage buffer", sizeof(Material)},
    {Offer::Textures, "rlTextures", "", Kind::Texture, "array of sampler2D"},
    {Offer::Samplers, "rlSamplers", "", Kind::Sampler, "array of samplers"}};

Status checkPointer(const KnownResource& known, uint32_t stride) {
  if (known.offer == Offer::Textures || known.offer == Offer::Samplers)
    return unsupported("kernels have no textures");
  if (known.offer == Offer::Scene && stride != 0)
    return invalidInput("the scene is an intel_raytracing_acceleration_structure_t, or a global void*");
  if (stride != 0 && known.elementSize % stride != 0)
    return invalidInput("an element of ", known.name, " has ", known.elementSize, " bytes, and not ", stride);
  return {};
}

}  // namespace

std::optional<Offer> offerNamed(std::string_view name) {
  for (const KnownResource& known : kKnown)
    if (!name.empty() && (name == known.name || name == known.blockName)) return known.offer;
  return std::nullopt;
}

Status checkType(Offer offer, const raylathe::Parameter& parameter) {
  const KnownResource& known = *std::ranges::find(kKnown, offer, &KnownResource::offer);
  if (parameter.kind == known.kind) return {};
  if (parameter.kind == Kind::Pointer) return checkPointer(known, parameter.type.stride);
  bool isBuffer = parameter.kind == Kind::StorageBuffer || parameter.kind == Kind::TypedBuffer;
  if (isBuffer && (offer == Offer::Image || known.kind == Kind::StorageBuffer)) return {};
  if (offer == Offer::Textures && (parameter.kind == Kind::SampledImage || parameter.kind == Kind::Heap))
    return {};
  return invalidInput("it has the wrong type; expected: ", known.type, ", or a kernel's pointer");
}

std::string listOffers() {
  std::string list;
  for (const KnownResource& known : kKnown)
    list.append("\n  ").append(known.name).append(" (").append(known.type).append(")");
  return list;
}

}  // namespace rl::tool
