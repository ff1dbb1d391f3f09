// Runs vertex and fragment shaders on the rasteriser's threads.
#pragma once

#include <memory>

#include "cpu/stage_use.h"
#include "cpu/traversal/traversal.h"
#include "device/device.h"

namespace rl::cpu {

// Of a vertex or fragment shader that a CPU device has loaded.
const StageUse& stageUseOf(const CompiledShader& shader);

// A shader with the constants of one draw. It is cheap to make and to copy, and any threads may share it.
class BoundShader {
 public:
  // Copies the root words, and gathers the pushed constants: uniform buffers must have their values by now.
  BoundShader(std::shared_ptr<const CompiledShader> shader, std::span<const uint32_t> rootWords);

  const StageUse& use() const;

  // Blocks of such a shader should be as full as they can be, since their rays are traversed together.
  bool tracesRays() const;

 private:
  friend class StageRunner;
  struct State;

  std::shared_ptr<const State> state_;
};

// One for each thread. It keeps its memory, so it should outlast many draws. Changing shaders costs little.
class StageRunner {
 public:
  explicit StageRunner(Traverser traverse);
  StageRunner(StageRunner&&) noexcept;
  ~StageRunner();

  // Each fills in the block's outputs.
  Status run(const BoundShader& shader, abi::VertexBlock& block);
  Status run(const BoundShader& shader, abi::FragmentBlock& block);

 private:
  class Thread;

  std::unique_ptr<Thread> thread_;
};

}  // namespace rl::cpu
