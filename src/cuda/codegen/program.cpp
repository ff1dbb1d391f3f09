#include "cuda/codegen/program.h"

#include <algorithm>
#include <unordered_map>

#include "support/align.h"

namespace rl::cuda {

using Start = Continuation::Start;

Program::Program(std::span<const ShaderGroup> groups) {
  std::unordered_map<const CompiledShader*, size_t> indices;
  for (const ShaderGroup& group : groups) {
    for (const auto& shader : {group.main, group.anyHit, group.intersection}) {
      if (!shader || !indices.try_emplace(shader.get(), members_.size()).second) continue;
      auto code = std::static_pointer_cast<const ShaderCode>(shader);
      frames_.add(code->stage, code->frameBytes);
      std::ranges::copy(code->workgroupSize, plan_.workgroupSize);
      plan_.yields |= code->yields;
      members_.push_back({code});
    }
  }
  numberSites();
  auto entryOf = [&](const auto& shader) { return shader ? members_[indices.at(shader.get())].sites[0] : 0; };
  for (const ShaderGroup& group : groups)
    identifiers_.push_back({entryOf(group.main), entryOf(group.anyHit), entryOf(group.intersection)});
}

template <class Choose>
SiteRange Program::number(Start start, Choose isChosen) {
  uint32_t first = siteSizes_.size();
  for (auto& [code, sites] : members_) {
    for (const Continuation& continuation : code->continuations) {
      if (continuation.start != start || !isChosen(code->stage)) continue;
      for (uint32_t own : continuation.sites) {
        sites.resize(std::max<size_t>(sites.size(), own + 1));
        sites[own] = siteSizes_.size();
      }
      siteSizes_.push_back({code->frameBytes, continuation.payloadSize});
    }
  }
  return {first, uint32_t(siteSizes_.size()) - first};
}

// A site comes after those that tend to lead to it, so that its lanes gather and it runs once between
// traversals.
void Program::numberSites() {
  auto numberEntries = [&](std::initializer_list<Stage> stages) {
    for (Stage stage : stages)
      plan_.entries[size_t(stage)] = number(Start::Entry, [&](Stage other) { return other == stage; });
  };
  auto isOutermost = [](Stage stage) { return stage == Stage::RayGeneration || stage == Stage::Compute; };
  numberEntries({Stage::AnyHit, Stage::Intersection, Stage::ClosestHit, Stage::Miss, Stage::Callable});
  uint32_t first = number(Start::Resumption, std::not_fn(isOutermost)).first;
  number(Start::Yield, std::not_fn(isOutermost));
  number(Start::Resumption, isOutermost);
  plan_.vacantSite = siteSizes_.size();
  plan_.resumptions = {first, plan_.vacantSite - first};
  siteSizes_.emplace_back();
  numberEntries({Stage::RayGeneration, Stage::Compute});
  number(Start::Yield, isOutermost);
}

KernelKind Program::kind() const {
  if (plan_.entries[size_t(Stage::Compute)].count == 0) return KernelKind::Rays;
  return members_.front().code->continuations.size() > 1 ? KernelKind::Queries : KernelKind::Workgroups;
}

bool Program::canStart() const {
  return plan_.entries[size_t(Stage::Compute)].count || plan_.entries[size_t(Stage::RayGeneration)].count;
}

uint32_t Program::rootWords() const {
  uint32_t words = 0;
  for (const Member& member : members_) words = std::max(words, member.code->rootWords);
  return words;
}

uint64_t Program::stackNeed(uint64_t stackSize) const {
  if (kind() != KernelKind::Rays) return frames_.defaultStackSize(0);
  if (std::ranges::none_of(members_, [](const Member& member) { return member.code->recurses; }))
    stackSize = std::min(stackSize, frames_.defaultStackSize(1));
  return alignUp(stackSize + sizeof(abi::FrameArguments), kFrameAlignment);
}

}  // namespace rl::cuda
