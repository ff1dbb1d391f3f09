// Gives each shader of a launch its pushed words.
//
// They lie in front of a copy of the globals, so one pointer reaches both. A worker gathers them when it
// first runs the shader: one that never runs costs nothing and reads nothing.
#pragma once

#include <memory_resource>

#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

class ShaderGlobals {
 public:
  explicit ShaderGlobals(const LaunchState& launch) : launch_(launch) {}

  const abi::DispatchGlobals* of(const Site& site) {
    if (site.pushedBlock == Site::kNothingPushed) return &launch_.globals;
    if (site.pushedBlock < blocks_.size() && blocks_[site.pushedBlock]) return blocks_[site.pushedBlock];
    return gather(site.pushedBlock);
  }

 private:
  const abi::DispatchGlobals* gather(uint32_t block);

  const LaunchState& launch_;
  std::array<std::byte, 2048> room_;  // so that a small dispatch allocates nothing
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<const abi::DispatchGlobals*> blocks_{&memory_};
};

}  // namespace rl::cpu
