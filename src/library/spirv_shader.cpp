// Shaders from SPIR-V: their specialisation, and the names of their parameters.
#include <algorithm>
#include <cstring>

#include "frontend/spirv/reflection.h"
#include "library/shader_state.h"
#include "library/stages.h"
#include "library/values.h"

namespace raylathe {
namespace {

using rl::spirv::Declarations;
using Names = std::vector<std::string>;

struct ResourceType {
  rl::ResourceKind resource;
  Parameter::Kind parameter;
  const char* name;
};

constexpr ResourceType kResourceTypes[] = {
    {rl::ResourceKind::UniformBuffer, Parameter::Kind::UniformBuffer, "uniform buffer"},
    {rl::ResourceKind::StorageBuffer, Parameter::Kind::StorageBuffer, "storage buffer"},
    {rl::ResourceKind::StorageImage, Parameter::Kind::StorageImage, "storage image"},
    {rl::ResourceKind::SampledImage, Parameter::Kind::SampledImage, "sampled image"},
    {rl::ResourceKind::Sampler, Parameter::Kind::Sampler, "sampler"},
    {rl::ResourceKind::CombinedImageSampler, Parameter::Kind::Texture, "texture"},
    {rl::ResourceKind::AccelerationStructure, Parameter::Kind::TopLevel, "acceleration structure"}};

Names resourceNames(const std::string& variable, const std::string& block, const std::string& onlyMember,
                    uint32_t set, uint32_t binding) {
  Names names{variable, block, variable.empty() ? onlyMember : "", bindingName(set, binding)};
  std::erase(names, "");
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

Names pushConstantNames(const std::string& variable, const std::string& member, size_t index) {
  if (member.empty()) return {std::string(kPushConstants) + "." + std::to_string(index)};
  return variable.empty() ? Names{member} : Names{member, variable + "." + member};
}

void addResource(Signature& signature, const rl::Resource& resource) {
  const auto& members = resource.contents.members;
  const ResourceType& type = *std::ranges::find(kResourceTypes, resource.kind, &ResourceType::resource);
  Parameter parameter{
      .names = resourceNames(resource.name, resource.blockName, members.size() == 1 ? members[0].name : "",
                             resource.set, resource.binding),
      .kind = type.parameter,
      .count = resource.count,
      .type = resource.contents,
      .format = Format(resource.imageFormat),
      .form = resource.imageForm,
      .usualFormat = resource.usualFormat};
  std::ostringstream text;
  text << (parameter.names.size() > 1 ? "'" + parameter.names[0] + "'" : "the resource") << " at set "
       << resource.set << ", binding " << resource.binding << " (" << type.name;
  if (resource.count != 1) text << "[" << (resource.count ? std::to_string(resource.count) : "") << "]";
  if (!members.empty()) text << " " << describe(resource.contents);
  parameter.description = text.str() + ")";
  signature.add(std::move(parameter), {resource.set, resource.binding});
}

void addPushConstants(Signature& signature, const DataMember& block) {
  if (block.type.kind != DataType::Kind::Struct && block.type.size != 0)
    return signature.add({.names = {kPushConstants}, .type = block.type, .description = kPushConstants},
                         {.offset = 0});
  for (size_t index = 0; const DataMember& member : block.type.members) {
    Parameter parameter{.names = pushConstantNames(block.name, member.name, index++), .type = member.type};
    parameter.description = "'" + parameter.names[0] + "' (push constant " + describe(member.type) + ")";
    signature.add(std::move(parameter), {.offset = member.offset});
  }
}

void addDeclared(Signature& signature, const Declarations::Variable& variable) {
  auto declare = [&](const Names& names) { signature.names.insert(names.begin(), names.end()); };
  const Names& members = variable.memberNames;
  if (variable.binding)
    return declare(resourceNames(variable.name, variable.blockName, members.empty() ? "" : members[0],
                                 variable.set, *variable.binding));
  declare({kPushConstants});
  for (size_t index = 0; index < members.size(); ++index)
    declare(pushConstantNames(variable.name, members[index], index));
}

std::string describe(const Declarations::Constant& constant) {
  return std::to_string(constant.id) + (constant.name.empty() ? "" : " '" + constant.name + "'") + " (" +
         describe(constant.type) + ")";
}

Result<std::map<uint32_t, uint64_t>> specialise(const SpirvOptions& options, const Declarations& declared) {
  std::map<uint32_t, uint64_t> bits;
  const auto& constants = declared.specializationConstants;
  for (const auto& [key, number] : options.constants) {
    const auto* name = std::get_if<std::string>(&key);
    auto constant = std::ranges::find_if(constants, [&](const Declarations::Constant& candidate) {
      return name ? candidate.name == *name : std::cmp_equal(candidate.id, std::get<int64_t>(key));
    });
    if (constant == constants.end()) {
      std::string list = constants.empty() ? " none" : "";
      for (const Declarations::Constant& other : constants) list.append("\n  ").append(describe(other));
      return rl::invalidInput("there is no specialisation constant ",
                              name ? "'" + *name + "'" : std::to_string(std::get<int64_t>(key)),
                              "; the shader has:", list);
    }
    if (bits.contains(constant->id))
      return rl::invalidInput("the specialisation constant ", describe(*constant),
                              " is given by name and by ID");
    bits[constant->id] =
        RL_TRY(about("the specialisation constant " + describe(*constant), encode(number, constant->type)));
  }
  return bits;
}

Result<Shader> read(std::vector<uint32_t> words, const SpirvOptions& options) {
  if (options.stage == Stage::Kernel)
    return rl::unsupported("kernels are read from OpenCL C, and not from SPIR-V");
  Declarations declared = RL_TRY(rl::spirv::declarationsOf(words));
  auto shader = std::make_shared<ShaderState>();
  shader->name = options.name;
  shader->words = std::move(words);
  shader->source = {.code = shader->words,
                    .entryPoint = options.entryPoint,
                    .specialization = RL_TRY(specialise(options, declared)),
                    .name = options.name};
  if (options.stage) shader->source.stage = innerStage(*options.stage);
  shader->interface = RL_TRY(rl::reflect(shader->source));
  shader->stage = publicStage(shader->interface.stage);
  for (const rl::Resource& resource : shader->interface.resources) addResource(shader->signature, resource);
  shader->signature.constantSize = shader->interface.pushConstantSize;
  addPushConstants(shader->signature, shader->interface.pushConstants);
  for (const Declarations::Variable& variable : declared.variables) addDeclared(shader->signature, variable);
  for (const Declarations::Constant& constant : declared.specializationConstants) {
    shader->constants.insert(constant.id);
    if (!constant.name.empty()) shader->constants.insert(constant.name);
  }
  return Shader(std::move(shader));
}

}  // namespace

Result<Shader> Shader::fromSpirv(std::span<const uint32_t> words, const SpirvOptions& options) {
  return about(options.name, read({words.begin(), words.end()}, options));
}

Result<Shader> Shader::fromSpirv(std::string_view bytes, const SpirvOptions& options) {
  if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0)
    return rl::invalidInput(options.name.empty() ? "the shader" : options.name, " is not SPIR-V: it has ",
                            bytes.size(), " bytes");
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return about(options.name, read(std::move(words), options));
}

}  // namespace raylathe
