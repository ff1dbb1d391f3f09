// A linked pipeline, as the scheduler sees it.
#pragma once

#include <map>
#include <memory>

#include "cpu/scheduler/launch_history.h"
#include "cpu/scheduler/pushed_block.h"
#include "cpu/shader_layout.h"
#include "cpu/traversal/traversal.h"
#include "device/ray_rules.h"

namespace rl::cpu {

struct Shader : CompiledShader {
  ShaderLayout layout;
  std::vector<abi::BatchFunction> functions;
  std::shared_ptr<void> code;
  std::shared_ptr<debug::Session> debugging;  // null unless it calls the host or is being checked
  uint64_t fingerprint = 0;                   // in checking mode, a hash of its binary

  uint32_t frameSize() const override { return layout.frameSize; }
  std::array<uint32_t, 3> workgroupExtent() const override { return layout.workgroupSize; }
};

// A place at which invocations wait to run. Site 0 is no shader.
struct Site {
  // What becomes of the invocations that are taken from its queue.
  enum class Grouping : uint8_t { Batch, NewTeam, OwnTeam };
  static constexpr uint32_t kNothingPushed = UINT32_MAX;

  abi::BatchFunction function = nullptr;
  const uint32_t* targets = nullptr;  // the sites that its outcomes name, by the shader's own numbers
  // After a trace or a call: by a callee's entry, the site that runs it inlined, or 0. Null if there is none.
  const uint32_t* shortcuts = nullptr;
  uint32_t frameSize = 0;
  uint32_t payloadSize = 0;  // as in ShaderLayout::Site
  uint32_t lanes = 1;        // a power of two
  uint32_t pushedBlock = kNothingPushed;
  Stage stage = Stage::Compute;
  uint8_t result = 0;  // its TraversalResult
  bool isEntry = false;
  bool exchanges = false;
  Grouping grouping = Grouping::Batch;

  bool starts(Stage kind) const { return isEntry && stage == kind; }
};

// A stop for a query's traversal has one site for each of these results, since those invocations will branch
// alike.
constexpr uint32_t kQueryResults = kProceduralCandidate + 1;

class Program : public Pipeline {
 public:
  explicit Program(std::span<const ShaderGroup> groups);

  ShaderIdentifier identifier(size_t group) const override;

  // In checking mode, handles carry a mark that tells this pipeline from those of other shaders or groups.
  bool marksHandles() const { return mark_ != 0; }
  // Whether the handle at this address has the mark, or is all zeros.
  bool owns(uint64_t handle) const;

  std::span<const Site> sites() const { return sites_; }

  // Also a vertex or fragment shader, which runs like one. Null for a ray-tracing pipeline. Its entry is
  // site 1.
  const ShaderLayout* computeShader() const;

  const ShaderLayout& shaderAt(uint32_t site) const;

  const FrameSizes& frames() const { return frames_; }

  // Null if none of its shaders has one.
  debug::Session* debugging() const { return debugging_; }

  LaunchHistory& history() const { return history_; }

  // Shaders that want the same words share a block.
  std::span<const PushedBlock> pushedBlocks() const { return pushedBlocks_; }

 private:
  uint32_t add(const std::shared_ptr<const Shader>& shader);
  void addShortcuts(const ShaderLayout& caller, const uint32_t* targets, std::span<const uint32_t> callees);
  uint32_t addPushedBlock(const std::vector<abi::PushedWord>& words);

  std::vector<std::shared_ptr<const Shader>> shaders_;
  std::vector<uint32_t> entries_;  // of each shader, rising
  std::vector<abi::Identifier> groups_;
  uint64_t mark_ = 0;
  std::vector<Site> sites_{1};
  std::vector<std::vector<uint32_t>> targets_, shortcuts_;
  FrameSizes frames_;
  debug::Session* debugging_ = nullptr;
  mutable LaunchHistory history_;
  std::map<std::vector<abi::PushedWord>, uint32_t> blockNumbers_;
  std::vector<PushedBlock> pushedBlocks_;
};

}  // namespace rl::cpu
