#include "library/dxil_shader.h"

#include <algorithm>

#include "library/states.h"
#include "support/serialise.h"

namespace raylathe {
namespace {

using rl::dxil::RootEntry;
using rl::dxil::RootMap;
using rl::dxil::ShaderResource;
using Kind = Parameter::Kind;
using Names = std::vector<std::string>;

Result<rl::ShaderInterface> readDxil(const rl::ShaderSource& source, llvm::Module& into) {
  rl::dxil::RootArguments arguments;
  if (!rl::deserialise(source.settings, arguments))
    return rl::makeError(ErrorKind::Internal, "the shader's root arguments are damaged");
  return rl::dxil::read(source.code, source.entryPoint, arguments, into);
}

constexpr rl::Language kDxil{"DXIL", readDxil};

const char* kindName(Kind kind) {
  switch (kind) {
    case Kind::Value:
      return "root constants";
    case Kind::UniformBuffer:
      return "constant buffer";
    case Kind::TypedBuffer:
      return "typed buffer";
    case Kind::StorageImage:
      return "writable texture";
    case Kind::SampledImage:
      return "texture";
    case Kind::Sampler:
      return "sampler";
    case Kind::TopLevel:
      return "acceleration structure";
    default:
      return "buffer";
  }
}

Names namesOf(const ShaderResource& resource, const char* suffix = "") {
  const auto& members = resource.contents.members;
  bool hasOneMember = resource.kind == Kind::UniformBuffer && members.size() == 1;
  std::string place = registerName(resource.first);
  Names names;
  for (const std::string& name : {resource.name, hasOneMember ? members[0].name : "",
                                  resource.first.space == 0 ? place + ":space0" : "", place})
    if (!name.empty() && !std::ranges::count(names, name + suffix)) names.push_back(name + suffix);
  return names;
}

std::string mention(const ShaderResource& resource) {
  return rl::dxil::mention(resource.name, resource.first);
}

// VkFormat lists unsigned, signed and floating-point channels in turn, for each number of channels.
Format formatOf(const DataType& elements) {
  constexpr uint32_t kR16Uint = 74, kR32Uint = 98, kR64Uint = 110;
  if (elements.members.empty()) return Format::Unknown;
  const DataType& element = elements.members[0].type;
  bool isVector = element.kind == DataType::Kind::Array;
  const DataType& number = isVector ? element.members[0].type : element;
  uint32_t further = isVector ? element.count - 1 : 0;
  uint32_t sort = number.kind == DataType::Kind::Float ? 2 : number.kind == DataType::Kind::Signed ? 1 : 0;
  if (number.size == 2) return Format(kR16Uint + 7 * further + sort);
  return Format((number.size == 4 ? kR32Uint : kR64Uint) + 3 * further + sort);
}

Parameter parameterFor(const ShaderResource& resource, Kind kind, DataType type) {
  Parameter parameter{.names = namesOf(resource),
                      .kind = kind,
                      .count = resource.count,
                      .type = std::move(type),
                      .form = resource.imageForm,
                      .usualFormat = resource.usualFormat};
  if (kind == Kind::TypedBuffer) parameter.format = formatOf(parameter.type);
  std::string& text = parameter.description = mention(resource) + " (" + kindName(kind);
  if (resource.count != 1) text += "[" + (resource.count ? std::to_string(resource.count) : "") + "]";
  if (!parameter.type.members.empty()) text += " " + describe(parameter.type);
  text += ")";
  return parameter;
}

Parameter counterFor(const ShaderResource& resource) {
  return {.names = namesOf(resource, ".counter"),
          .kind = Kind::StorageBuffer,
          .count = resource.count,
          .type = {DataType::Kind::Unsigned, sizeof(uint32_t)},
          .description = "'" + namesOf(resource, ".counter")[0] + "' (counter uint32)"};
}

// The members that fit. The shader reads the others as zeros.
DataType cutTo(DataType type, uint64_t size) {
  if (type.size <= size) return type;
  std::erase_if(type.members, [&](const DataMember& member) { return member.offset >= size; });
  if (type.kind == DataType::Kind::Struct && !type.members.empty()) {
    for (DataMember& member : type.members) member.type = cutTo(member.type, size - member.offset);
    return {DataType::Kind::Struct, size, 0, 0, std::move(type.members)};
  }
  if (type.kind != DataType::Kind::Array || size < type.members[0].type.size) return {.size = size};
  uint64_t elementSize = type.members[0].type.size;
  type.count = (size - elementSize) / type.stride + 1;
  type.size = uint64_t{type.count - 1} * type.stride + elementSize;
  return type;
}

Place placeOf(rl::dxil::Binding binding, std::optional<Register> first = {}, bool isCounter = false) {
  return {.set = binding.set, .binding = binding.binding, .first = first, .isCounter = isCounter};
}

class Placer {
 public:
  Placer(const DxilShader& shader, const RootSignature* global, LocalArguments localArguments)
      : shader_(shader),
        global_(global),
        local_(shader.associated.local ? &shader.associated.local->signature : nullptr),
        readsRecord_(localArguments == LocalArguments::FromRecord) {}

  Result<PlacedShader> place(const std::string& name) {
    if (global_) globalMap_ = RL_TRY(rl::dxil::mapRoot(*global_));
    if (local_) localMap_ = RL_TRY(about("the local root signature", rl::dxil::mapRoot(*local_)));
    RL_TRY(rl::dxil::checkApart(globalMap_, localMap_));
    declareNames();
    for (const ShaderResource& resource : shader_.needs.resources) RL_TRY(add(resource));
    if (shader_.needs.indexesResourceHeap) RL_TRY(indexHeap(false, &RootSignature::indexesResourceHeap));
    if (shader_.needs.indexesSamplerHeap) RL_TRY(indexHeap(true, &RootSignature::indexesSamplerHeap));
    placed_.source = {.code = shader_.needs.bitcode,
                      .entryPoint = shader_.entryPoint,
                      .name = name,
                      .language = &kDxil,
                      .settings = rl::serialise(arguments_)};
    return std::move(placed_);
  }

 private:
  void declareNames() {
    auto& names = placed_.signature.names;
    auto declare = [&](const Names& more) { names.insert(more.begin(), more.end()); };
    for (const ShaderResource& resource : shader_.container->resources) {
      declare(namesOf(resource));
      if (resource.hasCounter) declare(namesOf(resource, ".counter"));
    }
    if (global_ || local_) declare({kResourceHeap, kSamplerHeap});
    for (size_t i = 0; i < globalMap_.arguments.size(); ++i) names.insert(rootParameterName(i));
  }

  Status add(const ShaderResource& resource) {
    const RootEntry* local = localMap_.find(resource.first);
    const RootEntry* entry = local ? local : globalMap_.find(resource.first);
    if (!entry && !global_) return addBinding(resource);
    if (!entry) return invalidInput("the root signature does not cover ", mention(resource));
    if (resource.count > 0 && resource.count - 1 > entry->last - resource.first.number)
      return invalidInput("no one range of the root signature covers ", mention(resource),
                          ": the range ends before ",
                          registerName({resource.first.kind, entry->last + 1, resource.first.space}));
    if (entry->kind == RootEntry::Kind::StaticSampler) {
      const Sampler& sampler = (local ? local_ : global_)->samplers[entry->index].sampler;
      return placed_.signature.merge({placeOf(rl::dxil::bindingOf(resource.first), resource.first), sampler});
    }
    if (local && readsRecord_) return addToRecord(*local);
    return !local && entry->kind == RootEntry::Kind::Constants ? addConstants(resource, *entry)
                                                               : addBinding(resource);
  }

  Status addBinding(const ShaderResource& resource) {
    RL_TRY(placed_.signature.merge(parameterFor(resource, resource.kind, resource.contents),
                                   placeOf(rl::dxil::bindingOf(resource.first), resource.first)));
    if (!resource.hasCounter) return {};
    return placed_.signature.merge(counterFor(resource),
                                   placeOf(rl::dxil::counterBindingOf(resource.first), resource.first, true));
  }

  Status addConstants(const ShaderResource& resource, const RootEntry& entry) {
    arguments_.globalConstants.push_back(entry);
    uint32_t size = entry.words * sizeof(uint32_t);
    placed_.signature.constantSize = std::max(placed_.signature.constantSize, entry.offset + size);
    return placed_.signature.merge(parameterFor(resource, Kind::Value, cutTo(resource.contents, size)),
                                   {.offset = entry.offset, .first = resource.first});
  }

  Status addToRecord(const RootEntry& entry) {
    arguments_.local.push_back(entry);
    placed_.recordSize = std::max(placed_.recordSize, entry.offset + localMap_.arguments[entry.index].size);
    return entry.kind == RootEntry::Kind::Table ? addHeap(entry.first.kind == RegisterClass::Sampler)
                                                : Status();
  }

  Status indexHeap(bool isOfSamplers, bool RootSignature::* allows) {
    if (!global_ || global_->*allows) return addHeap(isOfSamplers);
    return invalidInput("the shader indexes ", isOfSamplers ? kSamplerHeap : kResourceHeap,
                        ", which its root signature does not allow");
  }

  Status addHeap(bool isOfSamplers) {
    std::string name = isOfSamplers ? kSamplerHeap : kResourceHeap;
    return placed_.signature.merge(
        {.names = {name},
         .kind = isOfSamplers ? Kind::Sampler : Kind::Heap,
         .count = 0,
         .description = "'" + name + "' (heap)"},
        placeOf(isOfSamplers ? rl::dxil::kSamplerHeapBinding : rl::dxil::kResourceHeapBinding));
  }

  const DxilShader& shader_;
  const RootSignature *global_, *local_;
  bool readsRecord_;
  RootMap globalMap_, localMap_;
  rl::dxil::RootArguments arguments_;
  PlacedShader placed_;
};

}  // namespace

Result<PlacedShader> place(const DxilShader& shader, const std::string& name, const RootSignature* global,
                           LocalArguments localArguments) {
  return Placer(shader, global, localArguments).place(name);
}

}  // namespace raylathe
