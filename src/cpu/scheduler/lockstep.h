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

  Lockstep(LaunchState& launch, ShaderGlobals& globals, std::byte* memory);

  void run();

 private:
  // The same lanes of one or more batches that follow one another.
  struct Lanes {
    uint32_t firstIndex;
    uint32_t endIndex;
    uint32_t mask;
    uint32_t site;
  };

  void runGroups(Supply::Claim& claim);
  void runToBarrier(Lanes lanes);
  uint32_t runWhileAlike(Lanes lanes);
  void placeFrames(uint32_t first);
  bool allGave(uint32_t outcome) const;
  void sortOutcomes(const Site& site);
  void pass(const Site& site, uint32_t outcome, Lanes lanes);

  LaunchState& launch_;
  ShaderGlobals& globals_;
  const ShaderLayout& shader_;
  std::byte* memory_;
  uint32_t frameStep_;  // bytes for each invocation; 0 if all batches use the same frames
  uint32_t laneFrames_[abi::kMaxLanes];
  abi::Workgroup workgroup_{};
  abi::Batch batch_{};
  std::vector<Lanes> yielded_, atBarrier_, released_;
};

}  // namespace rl::cpu
