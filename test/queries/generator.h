// Random GLSL compute shaders whose output is fully defined, so that any two ways to run one must agree.
#pragma once

#include <cstdint>
#include <string>

#include "support/scene.h"

namespace rl::test {

enum ShaderFeature : unsigned {
  kQueries = 1 << 0,
  kExactTraversal =
      1 << 1,  // the output may depend on the order of candidates and the last bits of distances
  kSubgroups = 1 << 2,
  kBarriers = 1 << 3,
  // Changes nothing but this: code that never runs reads every array and query at the end, so none share
  // memory.
  kNoSharing = 1 << 4,
  kManyArrays = 1 << 5,
};

// The shader reads the scene at binding 0 and `uint inputs[]` at 1. Each invocation writes this many words
// at 2.
constexpr uint32_t kWordsPerInvocation = 16;

struct GeneratedShader {
  std::string glsl;
  uint32_t workgroupSize;
};

GeneratedShader generateShader(uint32_t seed, unsigned features);

// The scene that those shaders expect. Its transforms have exact inverses.
Scene generateScene(uint32_t seed);

}  // namespace rl::test
