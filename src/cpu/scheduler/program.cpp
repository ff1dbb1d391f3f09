#include "cpu/scheduler/program.h"

#include <cstring>
#include <map>
#include <unordered_map>

#include "support/serialise.h"

namespace rl::cpu {
namespace {

Site::Grouping groupingAt(const ShaderLayout& layout, size_t site) {
  if (!layout.keepsSubgroups) return Site::Grouping::Batch;
  bool hasLeftShader = site == 0 || layout.sites[site].stop >= abi::Action::Trace;
  return hasLeftShader ? Site::Grouping::NewTeam : Site::Grouping::OwnTeam;
}

constexpr size_t kMarkOffset = sizeof(ShaderIdentifier) - sizeof(uint64_t);

// It depends on no address, so that a handle can be replayed. 0 if the shaders have no fingerprints.
uint64_t markOf(std::span<const ShaderGroup> groups) {
  uint64_t mark = 0;
  for (const ShaderGroup& group : groups)
    for (const CompiledShader* part : {group.main.get(), group.anyHit.get(), group.intersection.get()})
      if (const auto* shader = static_cast<const Shader*>(part); shader && shader->fingerprint)
        mark =
            std::hash<std::string>()(serialise(mark, shader->fingerprint, uint64_t(&group - groups.data())));
  return mark;
}

}  // namespace

Program::Program(std::span<const ShaderGroup> groups) : mark_(markOf(groups)) {
  std::unordered_map<const CompiledShader*, uint32_t> entries{{nullptr, 0}};
  auto entryOf = [&](const std::shared_ptr<const CompiledShader>& shader) {
    auto [entry, isNew] = entries.try_emplace(shader.get());
    if (isNew) entry->second = add(std::static_pointer_cast<const Shader>(shader));
    return entry->second;
  };
  for (const ShaderGroup& group : groups)
    groups_.push_back({entryOf(group.main), entryOf(group.anyHit), entryOf(group.intersection)});
  for (const ShaderGroup& group : groups) {
    if (group.callees.empty()) continue;
    std::vector<uint32_t> callees;
    callees.reserve(group.callees.size());
    for (const auto& callee : group.callees) callees.push_back(entryOf(callee));
    addShortcuts(static_cast<const Shader&>(*group.main).layout, sites_[entryOf(group.main)].targets,
                 callees);
  }
}

ShaderIdentifier Program::identifier(size_t group) const {
  ShaderIdentifier handle = toBytes(groups_.at(group));
  std::memcpy(&handle[kMarkOffset], &mark_, sizeof mark_);
  return handle;
}

bool Program::owns(uint64_t handle) const {
  const auto& bytes = *reinterpret_cast<const ShaderIdentifier*>(handle);
  return std::memcmp(&bytes[kMarkOffset], &mark_, sizeof mark_) == 0 || bytes == ShaderIdentifier{};
}

uint32_t Program::add(const std::shared_ptr<const Shader>& shader) {
  const ShaderLayout& layout = shader->layout;
  uint32_t entry = sites_.size(), pushedBlock = addPushedBlock(layout.pushed);
  std::vector<uint32_t>& targets = targets_.emplace_back(layout.sites.size());
  // By function, payload size, and whether it follows a traversal.
  std::map<std::tuple<uint32_t, uint32_t, bool>, uint32_t> shared;
  for (size_t index = 0; index < layout.sites.size(); ++index) {
    auto [function, stop, payloadSize] = layout.sites[index];
    bool traverses = stop == abi::Action::Traverse;
    // A team goes by the order of its lanes' sites, so those must stay apart.
    targets[index] =
        layout.keepsSubgroups
            ? sites_.size()
            : shared.try_emplace({function, payloadSize, traverses}, sites_.size()).first->second;
    if (targets[index] < sites_.size()) continue;
    Site::Grouping grouping = groupingAt(layout, index);
    for (uint32_t result = 0; result < (traverses ? kQueryResults : 1); ++result)
      sites_.push_back({.function = shader->functions[function],
                        .targets = targets.data(),
                        .frameSize = layout.frameSize,
                        .payloadSize = payloadSize,
                        .lanes = grouping == Site::Grouping::OwnTeam ? 1 : layout.lanes,
                        .pushedBlock = pushedBlock,
                        .stage = layout.stage,
                        .result = uint8_t(result),
                        .isEntry = index == 0,
                        .exchanges = stop == abi::Action::Exchange,
                        .grouping = grouping});
  }
  if (!isGraphics(layout.stage)) frames_.add(layout.stage, layout.frameSize);
  if (shader->debugging) debugging_ = shader->debugging.get();
  shaders_.push_back(shader);
  entries_.push_back(entry);
  return entry;
}

// `callees` are entry sites.
void Program::addShortcuts(const ShaderLayout& caller, const uint32_t* targets,
                           std::span<const uint32_t> callees) {
  for (size_t index = 0; index < caller.sites.size(); ++index) {
    Site& site = sites_[targets[index]];
    if (caller.sites[index].stop < abi::Action::Trace || site.shortcuts) continue;
    std::vector<uint32_t> byEntry(sites_.size());
    for (const ShaderLayout::Shortcut& shortcut : caller.shortcuts)
      if (shortcut.function == caller.sites[index].function)
        byEntry[callees[shortcut.callee]] = targets[shortcut.site];
    if (std::ranges::any_of(byEntry, std::identity()))
      site.shortcuts = shortcuts_.emplace_back(std::move(byEntry)).data();
  }
}

uint32_t Program::addPushedBlock(const std::vector<abi::PushedWord>& words) {
  if (words.empty()) return Site::kNothingPushed;
  auto [block, isNew] = blockNumbers_.try_emplace(words, pushedBlocks_.size());
  if (isNew) pushedBlocks_.emplace_back(words);
  return block->second;
}

const ShaderLayout& Program::shaderAt(uint32_t site) const {
  return shaders_[std::ranges::upper_bound(entries_, site) - entries_.begin() - 1]->layout;
}

const ShaderLayout* Program::computeShader() const {
  return !shaders_.empty() && !isOfRayPipeline(shaders_[0]->layout.stage) ? &shaders_[0]->layout : nullptr;
}

}  // namespace rl::cpu
