// Times shaders for a profile.
#pragma once

#include <memory>

#include "cpu/scheduler/launch_state.h"
#include "debug/profile.h"

namespace rl::cpu {

// Null unless there is a session, and it profiles.
debug::Profile* profileOf(debug::Session* session);

// One worker's, for one run.
class Meter {
 public:
  using Clock = std::chrono::steady_clock;

  // Null unless the launch is profiled.
  static std::unique_ptr<Meter> of(const LaunchState& launch);

  Meter(const Program& program, debug::Profile& profile);
  Meter(const Meter&) = delete;

  // For batches that have run since `start`.
  void note(const Site& site, std::span<const abi::Batch> batches, Clock::time_point start);

  // Adds the costs to the profile. All the time since construction counts as the worker's.
  void finish();

 private:
  const Program& program_;
  debug::Profile& profile_;
  Clock::time_point start_ = Clock::now();
  std::vector<debug::Costs::OfShader> sites_;
};

// Work in lockstep is nearly all the shader's, and needs no meter: `groups` of `size` invocations took
// `time`.
void noteLockstep(debug::Profile& profile, const ShaderLayout& shader, uint64_t groups, uint64_t size,
                  debug::Costs::Duration time);

}  // namespace rl::cpu
