#include "cpu/scheduler/lockstep.h"

#include <bit>
#include <cstring>

namespace rl::cpu {
namespace {

using abi::Action;

// With no barrier, a batch has ended before the next starts.
uint32_t framesOf(const ShaderLayout& shader) {
  return shader.stopsFor(Action::Barrier) ? alignUp<uint32_t>(volumeOf(shader.workgroupSize), shader.lanes)
                                          : shader.lanes;
}

}  // namespace

uint64_t Lockstep::memorySize(const ShaderLayout& shader) {
  return uint64_t(framesOf(shader)) * shader.frameSize + shader.workgroupMemory + abi::kReadAhead;
}

Lockstep::Lockstep(LaunchState& launch, ShaderGlobals& globals, std::byte* memory)
    : launch_(launch),
      globals_(globals),
      shader_(*launch.program.computeShader()),
      memory_(memory),
      frameStep_(shader_.stopsFor(Action::Barrier) ? shader_.frameSize : 0) {
  workgroup_.memory = uint64_t(memory) + uint64_t(framesOf(shader_)) * shader_.frameSize;
  for (uint32_t lane = 0; lane < abi::kMaxLanes; ++lane)
    batch_.frames[lane] = laneFrames_[lane] = lane * shader_.frameSize;
}

inline void Lockstep::placeFrames(uint32_t first) {
  for (uint32_t lane = 0; lane < abi::kMaxLanes; ++lane) batch_.frames[lane] = first + laneFrames_[lane];
}

void Lockstep::run() {
  Supply::Claim claim(launch_.supply);
  debug::runWatched(globals_.watcher(), [&] { runGroups(claim); });
}

void Lockstep::runGroups(Supply::Claim& claim) {
  const uint32_t size = volumeOf(shader_.workgroupSize), rest = size % shader_.lanes, whole = size - rest;
  for (Extent id; claim.nextGroup(id);) {
    std::ranges::copy(id, workgroup_.id);
    if (shader_.workgroupMemory)
      std::memset(reinterpret_cast<void*>(workgroup_.memory), 0, shader_.workgroupMemory);
    if (whole) runToBarrier({0, whole, (1u << shader_.lanes) - 1, 1});
    if (rest) runToBarrier({whole, whole + shader_.lanes, (1u << rest) - 1, 1});
    while (!atBarrier_.empty()) {
      released_.clear();
      std::swap(released_, atBarrier_);
      for (const Lanes& lanes : released_) runToBarrier(lanes);
    }
  }
}

// A batch that yields is taken up again at once, since the next one may have the same frames.
void Lockstep::runToBarrier(Lanes lanes) {
  while (lanes.firstIndex < lanes.endIndex) {
    lanes.firstIndex = runWhileAlike(lanes);
    while (!yielded_.empty()) {
      const Lanes resumed = yielded_.back();
      yielded_.pop_back();
      runWhileAlike(resumed);
    }
  }
}

// Goes on while whole batches end or reach one barrier. Returns the index of the first that has not run.
uint32_t Lockstep::runWhileAlike(Lanes lanes) {
  const Site& site = launch_.program.sites()[lanes.site];
  const abi::DispatchGlobals* globals = globals_.of(site);
  const uint32_t width = shader_.lanes;
  const bool canStop = shader_.sites.size() > 1;
  batch_.activeLanes = lanes.mask;
  uint32_t usual = 0;
  for (uint32_t index = lanes.firstIndex; index < lanes.endIndex; index += width) {
    workgroup_.firstIndex = index;
    if (frameStep_) placeFrames(index * frameStep_);
    site.function(globals, &workgroup_, memory_, &batch_);
    if (!canStop) continue;
    if (index == lanes.firstIndex) usual = batch_.outcomes[0];
    if (allGave(usual) && abi::actionOf(usual) != Action::Yield) continue;
    pass(site, usual, {lanes.firstIndex, index, lanes.mask});
    sortOutcomes(site);
    return index + width;
  }
  if (canStop) pass(site, usual, lanes);
  return lanes.endIndex;
}

// Idle lanes count too, which at worst sends the batch the slower way.
inline bool Lockstep::allGave(uint32_t outcome) const {
  using Words = uint32_t __attribute__((vector_size(abi::kSubgroupSize * sizeof(uint32_t))));
  Words low, high;
  std::memcpy(&low, batch_.outcomes, sizeof low);
  std::memcpy(&high, batch_.outcomes + shader_.lanes - abi::kSubgroupSize, sizeof high);
  return !__builtin_reduce_or((low ^ outcome) | (high ^ outcome));
}

void Lockstep::sortOutcomes(const Site& site) {
  for (uint32_t rest = batch_.activeLanes; rest;) {
    uint32_t outcome = batch_.outcomes[std::countr_zero(rest)], alike = 0;
    for (uint32_t lane = 0; lane < abi::kMaxLanes; ++lane)
      alike |= batch_.outcomes[lane] == outcome ? 1u << lane : 0;
    pass(site, outcome, {workgroup_.firstIndex, workgroup_.firstIndex + shader_.lanes, alike & rest});
    rest &= ~alike;
  }
}

void Lockstep::pass(const Site& site, uint32_t outcome, Lanes lanes) {
  if (abi::actionOf(outcome) == Action::Finish || lanes.firstIndex == lanes.endIndex) return;
  lanes.site = site.targets[abi::siteOf(outcome)];
  std::vector<Lanes>& list = abi::actionOf(outcome) == Action::Barrier ? atBarrier_ : yielded_;
  if (!list.empty() && list.back().firstIndex == lanes.firstIndex && list.back().endIndex == lanes.endIndex &&
      list.back().site == lanes.site)
    list.back().mask |= lanes.mask;
  else
    list.push_back(lanes);
}

}  // namespace rl::cpu
