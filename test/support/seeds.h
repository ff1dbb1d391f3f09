// What the tests of generated shaders share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>

#include "cpu/codegen/machine.h"

namespace rl::test {

// RAYLATHE_TEST_SEEDS=FIRST-LAST tries other seeds than 1 to `count`.
inline void forEachSeed(uint32_t count, const std::function<void(uint32_t)>& test) {
  uint32_t first = 1, last = count;
  if (const char* range = std::getenv("RAYLATHE_TEST_SEEDS")) {
    char* dash = nullptr;
    first = std::strtoul(range, &dash, 10);
    last = *dash ? std::strtoul(dash + 1, nullptr, 10) : first;
  }
  for (uint32_t seed = first; seed <= last; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    EXPECT_NO_THROW(test(seed));
  }
}

// LLVM splits vectors that are too wide for the processor, so both shapes of code run everywhere.
inline cpu::Machine hostWith(unsigned lanes) {
  cpu::Machine machine = cpu::machineFor(Target::Host);
  machine.lanes = lanes;
  machine.hasMaskRegisters = lanes == 16;
  machine.pairsVectors = false;
  return machine;
}

}  // namespace rl::test
