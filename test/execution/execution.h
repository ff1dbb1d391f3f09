// The fixture of tests that run compute shaders, once on each target.
#pragma once

#include <gmock/gmock.h>

#include <bit>
#include <functional>

#include "support/rig.h"
#include "support/text.h"

namespace rl::test {

using Words = std::vector<uint32_t>;

inline uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
inline float floatOf(uint32_t bits) { return std::bit_cast<float>(bits); }

// Shaders have the same function.
constexpr uint32_t hash(uint32_t x) {
  x = (x ^ 0x9e3779b9) * 0x85ebca6b;
  x = (x ^ x >> 15) * 0xc2b2ae35;
  return x ^ x >> 16;
}

struct Grid {
  uint32_t workgroupSize = 20;
  uint32_t workgroups = 3;
};

class Execution : public testing::TestWithParam<Target> {
 protected:
  // Gives the words that each invocation passed to `emit`, which takes any 32-bit scalar or vector. The
  // shader finds its global index in `id`, and may use every binding below 30.
  std::vector<Words> run(const std::string& shader, Grid grid = {},
                         const std::map<uint32_t, uint64_t>& specialization = {});

  void expectEach(const std::vector<Words>& emitted, const std::function<Words(uint32_t id)>& expected);
  void expectEachNear(const std::vector<Words>& emitted, double tolerance,
                      const std::function<std::vector<double>(uint32_t id)>& expected);

  Rig rig_{GetParam()};
};

}  // namespace rl::test
