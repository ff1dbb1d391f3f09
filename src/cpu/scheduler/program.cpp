#include "cpu/scheduler/program.h"

#include <cstring>
#include <unordered_map>

namespace rl::cpu {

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
  uint32_t queuesEach = layout.stopsFor(abi::Action::Traverse) ? kTraversalResults : 1;
  for (const ShaderLayout::Site& site : layout.sites) {
    // A subgroup remembers its lanes' sites, so it must not be formed from several.
    uint32_t index = layout.keepsSubgroups ? sites_.size() - entry : site.function;
    sites_.push_back({shader->functions[site.function], entry, queueCount_ + index * queuesEach,
                      layout.frameSize, layout.lanes, layout.stage, site.stop, layout.keepsSubgroups});
  }
  queueCount_ += layout.sites.size() * queuesEach;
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
