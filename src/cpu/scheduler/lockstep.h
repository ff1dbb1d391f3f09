// One thread's part of a dispatch that traces no rays.
//
// It runs one workgroup at a time, in batches of neighbouring invocations that keep their lanes: each batch
// up to the next barrier, and then each batch again.
#pragma once

#include "cpu/scheduler/shader_globals.h"

namespace rl::cpu {

class Lockstep {
 public:
  static uint64_t memorySize(const ShaderLayout& shader);

  Lockstep(LaunchState& launch, std::byte* memory);

  void run();

 private:
  // Some lanes of one batch.
  struct Lanes {
    uint32_t firstIndex;
    uint32_t mask;
    uint32_t site;
  };

  void runToBarrier(Lanes lanes);
  void runOnce(Lanes lanes);

  LaunchState& launch_;
  ShaderGlobals globals_{launch_};
  const ShaderLayout& shader_;
  std::byte* memory_;
  uint32_t frames_;
  abi::Workgroup workgroup_{};
  abi::Batch batch_{};
  std::vector<Lanes> yielded_, atBarrier_;
};

}  // namespace rl::cpu
