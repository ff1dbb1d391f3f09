// Compiles and launches the kernels of an OpenCL program. The Vulkan driver does not link this.
#pragma once

#include <mutex>

#include "frontend/opencl/program.h"
#include "runtime/shaders.h"

namespace rl {

extern const Language kOpenCl;

// Axes past `dimensions` are ignored.
struct WorkSize {
  uint32_t dimensions = 1;
  opencl::Extent global{1, 1, 1};       // work-items; need not be a multiple of `group`
  std::optional<opencl::Extent> group;  // by default what the kernel requires, or else what runs best
  std::array<uint64_t, 3> offset{};
};

struct KernelCall {
  WorkSize size;
  std::span<const std::byte> arguments;  // Kernel::argumentSize bytes, laid out as its parameters say
  const Memory* variables = nullptr;     // from createVariables, if the program has any
  // Only these work-groups run.
  opencl::Extent groupsBegin{}, groupsEnd{UINT32_MAX, UINT32_MAX, UINT32_MAX};
};

// That of a call of this size.
Result<opencl::Extent> groupSizeOf(const opencl::Kernel& kernel, const WorkSize& size);

// A copy of the program-scope variables, with their first values.
Result<std::unique_ptr<Memory>> createVariables(Device& device, const opencl::Program& program);

RootSignature rootSignatureOf(const opencl::Kernel& kernel);

// For compileShader, reflect and listShader; it refers to `program`. Code is specialised on the work-group's
// size and the sizes of local arguments, and on whether there are offsets or partial work-groups.
Result<ShaderSource> sourceOf(const opencl::Program& program, const opencl::Kernel& kernel,
                              const KernelCall& call);

// The same for a likely call, where there is none to go by.
Result<ShaderSource> sourceOf(const opencl::Program& program, const opencl::Kernel& kernel);

// One kernel on one device, compiled when a call first needs it. Thread-safe. The device and the program must
// outlive it.
class KernelLauncher {
 public:
  KernelLauncher(Device& device, const opencl::Program& program, const opencl::Kernel& kernel)
      : device_(device), program_(program), kernel_(kernel) {}

  // Compiles what the call needs, so that its launch does not.
  Status prepare(const KernelCall& call);

  // Queues the launch. If the kernel prints, waits for it and returns the text, ordered by work-item.
  // Also waits for a kernel that may fail.
  Result<std::string> launch(const KernelCall& call);

 private:
  Result<const Pipeline*> pipelineFor(const ShaderSource& source);

  Device& device_;
  const opencl::Program& program_;
  const opencl::Kernel& kernel_;
  std::mutex mutex_;
  std::map<std::map<uint32_t, uint64_t>, std::unique_ptr<Pipeline>> pipelines_;  // by specialization
};

}  // namespace rl
