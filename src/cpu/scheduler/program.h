// A linked pipeline, as the scheduler sees it.
#pragma once

#include <memory>

#include "cpu/shader_layout.h"
#include "device/device.h"

namespace rl::cpu {

struct Shader : CompiledShader {
  ShaderLayout layout;
  std::vector<abi::BatchFunction> functions;
  std::shared_ptr<void> code;

  uint32_t frameSize() const override { return layout.frameSize; }
};

// A shader's sites are numbered on from its entry's. Site 0 is no shader.
struct Site {
  abi::BatchFunction function = nullptr;
  uint32_t entry = 0;  // of its shader
  uint32_t queue = 0;  // the first of its queues
  uint32_t frameSize = 0;
  uint32_t lanes = 0;
  Stage stage = Stage::Compute;
  abi::Action stop = abi::Action::Yield;
  bool keepsSubgroups = false;
};

// After a traversal, invocations that will branch alike wait together.
enum TraversalResult : uint32_t {
  kMissed,
  kHit,
  kTriangleCandidate,
  kProceduralCandidate,
  kTraversalResults
};

// The start of a shader identifier: entry sites.
struct Identifier {
  uint32_t main;
  uint32_t candidate;
};

class Program : public Pipeline {
 public:
  explicit Program(std::span<const ShaderGroup> groups);

  ShaderIdentifier identifier(size_t group) const override;

  std::span<const Site> sites() const { return sites_; }
  uint32_t queueCount() const { return queueCount_; }

  // Null for a ray-tracing pipeline. Its entry is site 1.
  const ShaderLayout* computeShader() const;

  // What Vulkan grants a pipeline that sets no stack size.
  uint64_t defaultStackSize(uint32_t recursionDepth) const;

 private:
  uint32_t add(const std::shared_ptr<const Shader>& shader);

  std::vector<std::shared_ptr<const Shader>> shaders_;
  std::vector<Identifier> groups_;
  std::vector<Site> sites_{1};
  uint32_t queueCount_ = 0;
  std::array<uint64_t, size_t(Stage::Callable) + 1> largestFrames_{};
};

}  // namespace rl::cpu
