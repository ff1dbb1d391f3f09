// Where a pipeline's shaders find their constants and descriptors among the words that a launch passes.
#pragma once

#include <cstdint>
#include <vector>

namespace rl {

// Element i of the binding is at table + offset + i * stride.
struct RootBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;
  uint32_t tableWord = 0;  // this root word and the next hold the table's address
  uint32_t offset = 0;
  uint32_t stride = 0;
  uint32_t samplerOffset = 0;  // within an element; not 0 only for combined images and samplers
  // Its buffers may be read ahead of the shaders: no launch writes them, and no descriptor is stale.
  bool isPushable = false;
};

// How words of constant buffers are chosen for pushing: as ranges, one by one, or not at all.
enum class PushMode : uint32_t { Default, Simple, Gather, None };

struct RootSignature {
  uint32_t words = 0;
  uint32_t constantWords = 0;  // push constants come first
  std::vector<RootBinding> bindings;
  PushMode pushMode = PushMode::Default;
  // The program may rely on accesses outside these being harmless, so checking mode does not report them.
  bool hasRobustBuffers = false;
  bool hasRobustImages = false;
};

}  // namespace rl
