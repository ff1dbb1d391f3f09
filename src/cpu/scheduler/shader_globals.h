// Gives each shader of a launch its pushed words.
//
// They lie in front of a copy of the globals, so one pointer reaches both. A worker gathers them when it
// first runs the shader: one that never runs costs nothing and reads nothing.
#pragma once

#include "cpu/scheduler/launch_state.h"

namespace rl::cpu {

class ShaderGlobals {
 public:
  explicit ShaderGlobals(const LaunchState& launch) : launch_(launch) {}

  const abi::DispatchGlobals* of(const Site& site) {
    if (site.pushedBlock == Site::kNothingPushed) return &launch_.globals;
    if (site.pushedBlock < blocks_.size() && blocks_[site.pushedBlock].globals)
      return blocks_[site.pushedBlock].globals;
    return gather(site.pushedBlock);
  }

 private:
  struct Block {
    std::unique_ptr<uint64_t[]> memory;
    const abi::DispatchGlobals* globals = nullptr;
  };

  const abi::DispatchGlobals* gather(uint32_t block);

  const LaunchState& launch_;
  std::vector<Block> blocks_;
};

}  // namespace rl::cpu
