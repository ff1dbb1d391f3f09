#pragma once

#include <memory>

#include "program.h"

namespace rl::tool {

// A compiled program, with its binding tables. The launch still lacks its root words.
struct Job {
  std::unique_ptr<Pipeline> pipeline;
  Launch launch;
};

// The launch covers `width` by `height` pixels.
Result<Job> compileJob(Arena& arena, const Program& program, const RootSignature& root, const World& world,
                       uint32_t width, uint32_t height);

}  // namespace rl::tool
