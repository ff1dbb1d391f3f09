// Random shaders, each with an interpreter that runs a workgroup in lockstep. It knows nothing of the
// compiler, so it checks the split and the scalar target as well as the vectoriser.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rl::test {

// Two and a half of the CPU's subgroups.
constexpr uint32_t kLockstepWorkgroupSize = 20;

struct LockstepOptions {
  bool subgroups = false;
  bool barriers = false;
  uint32_t subgroupSize = 8;
  uint32_t workgroups = 1;
  uint32_t pushed = 0;  // the only push constant
};

struct LockstepProgram {
  std::string glsl;                            // for Execution::run
  std::vector<std::vector<uint32_t>> emitted;  // by each invocation
};

LockstepProgram generateLockstepProgram(uint32_t seed, const LockstepOptions& options);

}  // namespace rl::test
