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

Lockstep::Lockstep(LaunchState& launch, std::byte* memory)
    : launch_(launch), shader_(*launch.program.computeShader()), memory_(memory), frames_(framesOf(shader_)) {
  workgroup_.memory = uint64_t(memory) + uint64_t(frames_) * shader_.frameSize;
}

void Lockstep::run() {
  const uint32_t size = volumeOf(shader_.workgroupSize);
  std::vector<Lanes> released;
  Supply::Claim claim(launch_.supply);
  for (Extent id; claim.nextGroup(id);) {
    std::ranges::copy(id, workgroup_.id);
    std::memset(reinterpret_cast<void*>(workgroup_.memory), 0, shader_.workgroupMemory);
    for (uint32_t first = 0; first < size; first += shader_.lanes)
      runToBarrier({first, (1u << std::min(shader_.lanes, size - first)) - 1, 1});
    while (!atBarrier_.empty()) {
      released.clear();
      std::swap(released, atBarrier_);
      for (Lanes lanes : released) runToBarrier(lanes);
    }
  }
}

inline void Lockstep::runToBarrier(Lanes lanes) {
  workgroup_.firstIndex = lanes.firstIndex;
  const uint32_t frameSize = shader_.frameSize, first = lanes.firstIndex < frames_ ? lanes.firstIndex : 0;
  for (uint32_t lane = 0; lane < abi::kMaxLanes; ++lane) batch_.frames[lane] = (first + lane) * frameSize;
  for (runOnce(lanes); !yielded_.empty(); runOnce(lanes)) {
    lanes = yielded_.back();
    yielded_.pop_back();
  }
}

inline void Lockstep::runOnce(Lanes lanes) {
  const Site& site = launch_.program.sites()[lanes.site];
  batch_.activeLanes = lanes.mask;
  site.function(globals_.of(site), &workgroup_, memory_, &batch_);
  if (shader_.sites.size() == 1) return;

  for (uint32_t rest = lanes.mask; rest;) {
    uint32_t outcome = batch_.outcomes[std::countr_zero(rest)], alike = 0;
    for (uint32_t lane = 0; lane < abi::kMaxLanes; ++lane)
      alike |= batch_.outcomes[lane] == outcome ? 1u << lane : 0;
    Lanes next{lanes.firstIndex, alike & rest, site.targets[abi::siteOf(outcome)]};
    rest &= ~alike;
    if (abi::actionOf(outcome) == Action::Finish) continue;
    std::vector<Lanes>& list = abi::actionOf(outcome) == Action::Barrier ? atBarrier_ : yielded_;
    if (!list.empty() && list.back().firstIndex == next.firstIndex && list.back().site == next.site)
      list.back().mask |= next.mask;
    else
      list.push_back(next);
  }
}

}  // namespace rl::cpu
