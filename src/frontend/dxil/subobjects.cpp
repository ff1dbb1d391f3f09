#include "frontend/dxil/subobjects.h"

#include <algorithm>
#include <set>

namespace rl::dxil {
namespace {

using raylathe::Association;
using raylathe::HitGroupExport;
using raylathe::Subobject;

std::vector<Subobject> unassociatedIn(const RuntimeData& data) {
  std::set<std::string> named;
  for (const Association& association : data.associations)
    named.insert(std::get<std::string>(association.subobject));
  std::vector<Subobject> rest;
  for (const auto& [name, content] : data.subobjects)
    if (content && !named.contains(name)) rest.push_back(*content);
  return rest;
}

// Fills an empty `chosen`, and returns false if the candidates of its kind differ.
template <class T>
bool choose(std::optional<T>& chosen, std::span<const Subobject> candidates) {
  if (chosen) return true;
  const T* found = nullptr;
  for (const Subobject& candidate : candidates) {
    const T* own = std::get_if<T>(&candidate);
    if (own && found && *own != *found) return false;
    if (own) found = own;
  }
  if (found) chosen = *found;
  return true;
}

// Returns the kind of subobject whose candidates differ, or null.
const char* chooseAll(Associated& chosen, std::span<const Subobject> candidates) {
  const char* conflict = nullptr;
  if (!choose(chosen.pipelineConfig, candidates)) conflict = "pipeline configurations";
  if (!choose(chosen.shaderConfig, candidates)) conflict = "shader configurations";
  if (!choose(chosen.local, candidates)) conflict = "local root signatures";
  if (!choose(chosen.global, candidates)) conflict = "global root signatures";
  return conflict;
}

}  // namespace

Result<StateObject> StateObject::create(std::vector<Container> containers, raylathe::Subobjects given) {
  StateObject state;
  state.containers_ = std::move(containers);
  state.given_ = std::move(given.associations);
  auto& groups = state.hitGroups_;
  for (const Container& container : state.containers_)
    std::ranges::copy(container.runtimeData.hitGroups, std::back_inserter(groups));
  std::ranges::move(given.hitGroups, std::back_inserter(groups));
  for (const HitGroupExport& group : groups)
    if (!state.hitGroupIndices_.emplace(group.name, state.hitGroupIndices_.size()).second)
      return invalidInput("there are two hit groups named '", group.name, "'");
  for (const Association& association : state.given_) RL_TRY(state.check(association));
  return state;
}

// A container's associations may be meant for others that are not here, but the caller's must be right.
Status StateObject::check(const Association& association) const {
  if (const auto* name = std::get_if<std::string>(&association.subobject))
    RL_TRY(findSubobject(*name, nullptr));
  for (const std::string& name : association.exports)
    if (!findHitGroup(name) && shadersNamed(name).empty())
      return invalidInput("an association names '", name, "', which is neither a shader nor a hit group");
  return {};
}

std::vector<StateObject::Shader> StateObject::shadersNamed(std::string_view name) const {
  std::vector<Shader> found;
  for (const Container& container : containers_)
    for (const Export& entry : container.entries)
      if (name.empty() || entry.isNamed(name)) found.push_back({&container, &entry});
  return found;
}

Result<StateObject::Shader> StateObject::findShader(std::string_view name) const {
  std::vector<Shader> found = shadersNamed(name);
  if (found.size() == 1) return found[0];
  bool isAmbiguous = !found.empty() && !name.empty();
  std::string list;
  for (const auto& [container, entry] : isAmbiguous ? found : shadersNamed(""))
    list.append(list.empty() ? "" : ", ").append(isAmbiguous ? entry->mangledName() : entry->name);
  if (list.empty()) return invalidInput("there are no shaders");
  if (isAmbiguous) return invalidInput("several shaders are named '", name, "': ", list);
  if (name.empty()) return invalidInput("name one of the shaders: ", list);
  return invalidInput("there is no shader '", name, "'; the shaders are: ", list);
}

const HitGroupExport* StateObject::findHitGroup(std::string_view name) const {
  auto entry = hitGroupIndices_.find(name);
  return entry == hitGroupIndices_.end() ? nullptr : &hitGroups_[entry->second];
}

Result<const std::optional<Subobject>*> StateObject::findSubobject(const std::string& name,
                                                                   const Container* nearest) const {
  const std::optional<Subobject>* found = nullptr;
  if (nearest && nearest->runtimeData.subobjects.contains(name))
    return &nearest->runtimeData.subobjects.at(name);
  for (const Container& container : containers_) {
    auto entry = container.runtimeData.subobjects.find(name);
    if (entry == container.runtimeData.subobjects.end()) continue;
    if (found && *found != entry->second)
      return invalidInput("several containers have a subobject '", name, "'");
    found = &entry->second;
  }
  if (!found) return invalidInput("an association names the subobject '", name, "', which no container has");
  return found;
}

bool StateObject::names(const Association& association, const Export& entry) const {
  return std::ranges::any_of(association.exports, [&](const std::string& name) {
    const HitGroupExport* group = findHitGroup(name);
    return group ? entry.isNamed(group->closestHit) || entry.isNamed(group->anyHit) ||
                       entry.isNamed(group->intersection)
                 : entry.isNamed(name);
  });
}

Status StateObject::addCandidates(Candidates& candidates, std::span<const Association> associations,
                                  Reach reach, const Shader& shader) const {
  for (const Association& association : associations) {
    if (reach == Reach::Default ? !association.exports.empty() : !names(association, *shader.entry)) continue;
    if (const auto* own = std::get_if<Subobject>(&association.subobject))
      candidates.push_back(*own);
    else if (const auto* named = RL_TRY(findSubobject(std::get<1>(association.subobject), shader.container));
             *named)
      candidates.push_back(**named);
  }
  return {};
}

Result<Associated> StateObject::associatedWith(const Shader& shader) const {
  const RuntimeData& own = shader.container->runtimeData;
  bool isCompute = shader.entry->stage == Stage::Compute;  // a library's subobjects are not meant for it
  std::array<Candidates, 4> ranks;
  RL_TRY(addCandidates(ranks[0], given_, Reach::Named, shader));
  RL_TRY(addCandidates(ranks[1], given_, Reach::Default, shader));
  for (const Container& container : containers_)
    RL_TRY(addCandidates(ranks[2], container.runtimeData.associations, Reach::Named, shader));
  if (!isCompute) RL_TRY(addCandidates(ranks[3], own.associations, Reach::Default, shader));

  Associated chosen;
  for (const Candidates& candidates : ranks)
    if (const char* conflict = chooseAll(chosen, candidates))
      return invalidInput("the shader is associated with two different ", conflict);
  if (!isCompute) chooseAll(chosen, unassociatedIn(own));
  if (!chosen.global) chosen.global = shader.container->rootSignature;
  return isCompute ? Associated{chosen.global} : chosen;
}

}  // namespace rl::dxil
