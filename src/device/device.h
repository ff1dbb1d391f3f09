// What every device offers: memory, builds, compiled programs and launches. All of it is thread-safe.
//
// Transfers, builds and launches are queued, and run one after another. A device may finish each before it
// returns. The error of queued work may come from any later call.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abi/dispatch.h"
#include "device/memory.h"
#include "device/structures.h"
#include "ir/interface.h"
#include "ir/root_signature.h"
#include "support/result.h"
#include "support/worker_pool.h"

namespace llvm {
class Module;
}

namespace rl::cache {
class Cache;
}

namespace rl::debug {
class Session;
}

namespace rl {

class Drawing;

// The machine code of one shader, which any number of pipelines may share.
class CompiledShader {
 public:
  virtual ~CompiledShader() = default;
  virtual uint32_t frameSize() const = 0;
  // Of a compute shader.
  virtual std::array<uint32_t, 3> workgroupExtent() const = 0;
};

// Any member may be null.
struct ShaderGroup {
  std::shared_ptr<const CompiledShader> main;          // any shader but those below
  std::shared_ptr<const CompiledShader> anyHit;        // for triangles
  std::shared_ptr<const CompiledShader> intersection;  // for boxes, with the any-hit shader fused in
  // The shaders that `main` was compiled with, in order. They belong to other groups.
  std::vector<std::shared_ptr<const CompiledShader>> callees;

  static ShaderGroup of(Stage stage, std::shared_ptr<const CompiledShader> shader) {
    ShaderGroup group;
    (stage == Stage::AnyHit         ? group.anyHit
     : stage == Stage::Intersection ? group.intersection
                                    : group.main) = std::move(shader);
    return group;
  }
};

using ShaderIdentifier = std::array<std::byte, abi::kShaderIdentifierSize>;

// A compute shader as a single group, or the groups of a ray-tracing pipeline.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
  virtual ShaderIdentifier identifier(size_t group) const = 0;
};

struct Launch {
  std::array<uint32_t, 3> size{1, 1, 1};  // workgroups of a dispatch, or invocations of a ray launch
  std::array<uint32_t, 3> firstWorkgroup{};
  // In the same units: only the IDs from `partBegin` and below `partEnd` run.
  std::array<uint32_t, 3> partBegin{}, partEnd{UINT32_MAX, UINT32_MAX, UINT32_MAX};
  std::span<const uint32_t> rootWords;

  abi::ShaderTable rayGeneration{}, miss{}, hit{}, callable{};
  uint32_t maxRecursionDepth = 1;
  uint32_t skipFlags = 0;  // abi::kRaySkipTriangles or abi::kRaySkipProcedural, for every trace
  uint32_t stackSize = 0;  // at least this; the device also allows for Vulkan's default
};

// What a device has if its memory is not the host's.
struct DiscreteInfo {
  uint64_t memorySize = 0;
  std::array<uint8_t, 16> uuid{};
};

class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual uint32_t subgroupSize() const = 0;
  virtual std::optional<DiscreteInfo> discrete() const = 0;
  virtual WorkerPool& workers() = 0;

  virtual Result<std::unique_ptr<Memory>> allocate(uint64_t size, MemoryKind kind) = 0;
  virtual Transfers& transfers() = 0;
  virtual Structures& structures() = 0;
  // Null for a device that cannot draw.
  virtual Drawing* drawing() { return nullptr; }

  // Whether a shader gains from being compiled with those that its traces and calls may enter.
  virtual bool inlinesCallees() const { return false; }

  // Consumes a front end's module: one shader, and then its callees or an intersection shader's any-hit
  // shader. The binary is all that passes on to `load`, which may be called in another process.
  virtual Result<std::string> compile(llvm::Module& module, const RootSignature& root) = 0;
  virtual Result<std::shared_ptr<const CompiledShader>> load(std::string_view binary) = 0;
  // Equal for devices that would compile to the same binaries.
  virtual std::string compilerSettings() const = 0;
  virtual Result<std::unique_ptr<Pipeline>> link(std::span<const ShaderGroup> groups) = 0;

  virtual Status launch(const Pipeline& pipeline, const Launch& launch) = 0;

  // Waits for queued work.
  virtual Status finish() = 0;

  // The debugging settings, and where reports and printed text go. Null on a device that has no debugging.
  std::shared_ptr<debug::Session> debugging;
  // Where binaries are kept between runs; may be null. Set before the device is used.
  std::shared_ptr<cache::Cache> binaries;
  // Overrides the mode of every root signature, for comparisons.
  PushMode forcedPushMode = PushMode::Default;
};

}  // namespace rl
