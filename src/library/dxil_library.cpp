// The exports of DXIL containers.
#include <mutex>

#include "library/dxil_shader.h"
#include "library/stages.h"
#include "library/states.h"

namespace raylathe {

using rl::dxil::StateObject;

struct DxilLibraryState {
  std::shared_ptr<const StateObject> state;
  std::vector<std::string> containerNames;
  std::vector<DxilLibrary::Export> exports;
  mutable std::mutex mutex;
  mutable std::map<const rl::dxil::Export*, Shader> shaders;  // so that a program compiles each once
};

namespace {

Status checkSizes(const rl::dxil::Export& entry, const ShaderConfig& config) {
  if (entry.stage != rl::Stage::Callable && entry.payloadSize > config.maxPayloadSize)
    return invalidInput("its payload has ", entry.payloadSize, " bytes, but its shader configuration allows ",
                        config.maxPayloadSize);
  if (entry.attributeSize > config.maxAttributeSize)
    return invalidInput("its attributes have ", entry.attributeSize,
                        " bytes, but its shader configuration allows ", config.maxAttributeSize);
  return {};
}

Result<Shader> readShader(const std::shared_ptr<const StateObject>& state, const StateObject::Shader& found,
                          const std::string& name) {
  auto dxil =
      std::make_shared<DxilShader>(DxilShader{.container = {state, found.container},
                                              .entryPoint = found.entry->symbol,
                                              .needs = RL_TRY(examine(*found.container, *found.entry)),
                                              .associated = RL_TRY(state->associatedWith(found))});
  const rl::dxil::Associated& associated = dxil->associated;
  if (associated.shaderConfig) RL_TRY(checkSizes(*found.entry, *associated.shaderConfig));
  PlacedShader placed = RL_TRY(place(*dxil, name, associated.global ? &associated.global->signature : nullptr,
                                     LocalArguments::FromLaunch));
  return Shader(std::make_shared<ShaderState>(ShaderState{.name = name,
                                                          .stage = publicStage(dxil->needs.interface.stage),
                                                          .signature = std::move(placed.signature),
                                                          .source = std::move(placed.source),
                                                          .interface = dxil->needs.interface,
                                                          .dxil = dxil}));
}

// Names the container if there is only one.
template <class T>
Result<T> aboutLibrary(const DxilLibraryState& library, Result<T> result) {
  return about(library.containerNames.size() == 1 ? library.containerNames[0] : "", std::move(result));
}

// "file:shader", without what is empty or plain from the rest.
std::string nameOf(const DxilLibraryState& library, const StateObject::Shader& shader) {
  const std::string& container =
      library.containerNames[shader.container - library.state->containers().data()];
  if (container.empty()) return shader.entry->name;
  return shader.container->entries.size() == 1 ? container : container + ":" + shader.entry->name;
}

Result<Shader> shaderOf(const DxilLibraryState& library, const StateObject::Shader& found) {
  if (std::scoped_lock lock(library.mutex); library.shaders.contains(found.entry))
    return library.shaders.at(found.entry);
  std::string fullName = nameOf(library, found);
  Shader shader = RL_TRY(about(fullName, readShader(library.state, found, fullName)));
  std::scoped_lock lock(library.mutex);
  return library.shaders.emplace(found.entry, shader).first->second;
}

Result<RootSignature> sharedLocalRootSignature(std::initializer_list<std::optional<Shader>> shaders) {
  const RootSignature* shared = nullptr;
  for (const std::optional<Shader>& shader : shaders) {
    if (!shader || !stateOf(*shader).dxil->associated.local) continue;
    const RootSignature& own = stateOf(*shader).dxil->associated.local->signature;
    if (shared && *shared != own) return invalidInput("its shaders have different local root signatures");
    shared = &own;
  }
  return shared ? *shared : RootSignature();
}

Result<HitGroup> readHitGroup(const DxilLibrary& library, const HitGroupExport& names) {
  auto member = [&](const std::string& name, Stage stage) -> Result<std::optional<Shader>> {
    if (name.empty()) return std::nullopt;
    Shader shader = RL_TRY(library.shader(name));
    RL_TRY(checkStage(shader, "'" + name + "'", stage));
    return shader;
  };
  HitGroup group{RL_TRY(member(names.closestHit, Stage::ClosestHit)),
                 RL_TRY(member(names.anyHit, Stage::AnyHit)),
                 RL_TRY(member(names.intersection, Stage::Intersection))};
  RL_TRY(sharedLocalRootSignature({group.closestHit, group.anyHit, group.intersection}));
  return group;
}

}  // namespace

Result<DxilLibrary> DxilLibrary::read(const std::vector<DxilContainer>& containers,
                                      const Subobjects& subobjects) {
  auto library = std::make_shared<DxilLibraryState>();
  std::vector<rl::dxil::Container> contents;
  for (const auto& [bytes, name] : containers) {
    rl::dxil::Container content = RL_TRY(about(name, rl::dxil::readContainer(bytes)));
    for (const rl::dxil::Export& entry : content.entries)
      library->exports.push_back({entry.name, entry.mangledName(),
                                  entry.stage ? std::optional(publicStage(*entry.stage)) : std::nullopt,
                                  contents.size()});
    contents.push_back(std::move(content));
    library->containerNames.push_back(name);
  }
  library->state = std::make_shared<StateObject>(
      RL_TRY(aboutLibrary(*library, StateObject::create(std::move(contents), subobjects))));
  return DxilLibrary(std::move(library));
}

const std::vector<DxilLibrary::Export>& DxilLibrary::exports() const { return stateOf(*this).exports; }

const std::vector<HitGroupExport>& DxilLibrary::hitGroups() const {
  return stateOf(*this).state->hitGroups();
}

Result<Shader> DxilLibrary::shader(std::string_view name) const {
  const DxilLibraryState& library = stateOf(*this);
  return shaderOf(library, RL_TRY(aboutLibrary(library, library.state->findShader(name))));
}

Result<Shader> DxilLibrary::shader(const Export& one) const {
  const std::vector<rl::dxil::Container>& containers = stateOf(*this).state->containers();
  if (one.container < containers.size())
    for (const rl::dxil::Export& entry : containers[one.container].entries)
      if (entry.mangledName() == one.mangledName)
        return shaderOf(stateOf(*this), {&containers[one.container], &entry});
  return invalidInput("'", one.name, "' is not an export of this library");
}

Result<HitGroup> DxilLibrary::hitGroup(std::string_view name, Bytes data) const {
  const HitGroupExport* names = stateOf(*this).state->findHitGroup(name);
  if (!names) {
    std::string list = hitGroups().empty() ? " none" : "";
    for (const HitGroupExport& group : hitGroups()) list.append(list.empty() ? " " : ", ").append(group.name);
    return invalidInput("there is no hit group '", name, "'; the hit groups are:", list);
  }
  HitGroup group = RL_TRY(about("the hit group '" + names->name + "'", readHitGroup(*this, *names)));
  group.data = std::move(data);
  return group;
}

Result<RootSignature> DxilLibrary::localRootSignature(std::string_view name) const {
  if (!stateOf(*this).state->findHitGroup(name)) return sharedLocalRootSignature({RL_TRY(shader(name))});
  HitGroup group = RL_TRY(hitGroup(name));
  return sharedLocalRootSignature({group.closestHit, group.anyHit, group.intersection});
}

Result<Shader> Shader::fromDxil(std::string_view bytes, const DxilOptions& options) {
  Subobjects given;
  if (options.rootSignature) given.associations.push_back({GlobalRootSignature{*options.rootSignature}});
  return RL_TRY(DxilLibrary::read({{bytes, options.name}}, given)).shader(options.entryPoint);
}

}  // namespace raylathe
