// What a compiled vertex or fragment shader reads, writes and does. It depends on no pipeline state.
#pragma once

#include <algorithm>
#include <vector>

#include "abi/graphics.h"

namespace rl::cpu {

struct StageUse {
  // Both rise. A vertex shader's inputs are rows of its block, and a fragment shader's are
  // abi::VertexOutputs.
  std::vector<uint32_t> inputs;
  std::vector<uint32_t> outputs;  // rows; no others are written

  bool hasSideEffects = false;  // stores to buffers or images, or atomics

  // Only of fragment shaders. One that can discard writes abi::kSampleMaskOutput.
  bool readsAttachments = false;  // input attachments, from the images that its descriptors name
  bool runsPerSample = false;     // asks for sample shading
  bool hasEarlyTests = false;     // it then has no abi::kDepthOutput

  bool writes(uint32_t row) const { return std::ranges::binary_search(outputs, row); }
};

}  // namespace rl::cpu
