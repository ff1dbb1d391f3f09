#include "cpu/scheduler/program.h"

#include <cstring>
#include <map>
#include <unordered_map>

namespace rl::cpu {
namespace {

Site::Grouping groupingAt(const ShaderLayout& layout, size_t site) {
  if (!layout.keepsSubgroups) return Site::Grouping::Batch;
  bool hasLeftShader = site == 0 || layout.sites[site].stop >= abi::Action::Trace;
  return hasLeftShader ? Site::Grouping::NewTeam : Site::Grouping::OwnTeam;
}

}  // namespace

Program::Program(std::span<const ShaderGroup> groups) {
  std::unordered_map<const CompiledShader*, uint32_t> entries{{nullptr, 0}};
  auto entryOf = [&](const std::shared_ptr<const CompiledShader>& shader) {
    auto [entry, isNew] = entries.try_emplace(shader.get());
    if (isNew) entry->second = add(std::static_pointer_cast<const Shader>(shader));
    return entry->second;
  };
  for (const ShaderGroup& group : groups) groups_.push_back({entryOf(group.main), entryOf(group.candidate)});
}

uint32_t Program::add(const std::shared_ptr<const Shader>& shader) {
  const ShaderLayout& layout = shader->layout;
  uint32_t entry = sites_.size();
  std::vector<uint32_t>& targets = targets_.emplace_back(layout.sites.size());
  std::map<std::pair<uint32_t, bool>, uint32_t> shared;  // by function, and whether it follows a traversal
  for (size_t index = 0; index < layout.sites.size(); ++index) {
    auto [function, stop] = layout.sites[index];
    bool traverses = stop == abi::Action::Traverse;
    // A team goes by the order of its lanes' sites, so those must stay apart.
    targets[index] = layout.keepsSubgroups
                         ? sites_.size()
                         : shared.try_emplace({function, traverses}, sites_.size()).first->second;
    if (targets[index] < sites_.size()) continue;
    Site::Grouping grouping = groupingAt(layout, index);
    for (uint8_t result = 0; result < (traverses ? uint8_t(kTraversalResults) : 1); ++result)
      sites_.push_back({.function = shader->functions[function],
                        .targets = targets.data(),
                        .frameSize = layout.frameSize,
                        .lanes = grouping == Site::Grouping::OwnTeam ? 1 : layout.lanes,
                        .stage = layout.stage,
                        .result = result,
                        .isEntry = index == 0,
                        .exchanges = stop == abi::Action::Exchange,
                        .grouping = grouping});
  }
  uint64_t& largest = largestFrames_[size_t(layout.stage)];
  largest = std::max<uint64_t>(largest, layout.frameSize);
  shaders_.push_back(shader);
  return entry;
}

ShaderIdentifier Program::identifier(size_t group) const {
  ShaderIdentifier bytes{};
  std::memcpy(bytes.data(), &groups_.at(group), sizeof(Identifier));
  return bytes;
}

const ShaderLayout* Program::computeShader() const {
  return !shaders_.empty() && shaders_[0]->layout.stage == Stage::Compute ? &shaders_[0]->layout : nullptr;
}

uint64_t Program::defaultStackSize(uint32_t recursionDepth) const {
  auto largest = [&](Stage stage) { return largestFrames_[size_t(stage)]; };
  uint64_t traced = std::max(largest(Stage::ClosestHit), largest(Stage::Miss));
  // Any-hit and intersection shaders run at the deepest level too.
  uint64_t last = std::max({traced, largest(Stage::AnyHit), largest(Stage::Intersection)});
  return largest(Stage::Compute) + largest(Stage::RayGeneration) +
         (recursionDepth ? (recursionDepth - 1) * traced + last : 0) + 2 * largest(Stage::Callable);
}

}  // namespace rl::cpu
