// Compiles, links and launches shaders on one GPU. Any thread may call anything.
#pragma once

#include "cuda/driver/gpu.h"
#include "cuda/launch/printer.h"
#include "cuda/scheduler/plan.h"
#include "device/device.h"

namespace rl::cuda {

class Launcher {
 public:
  // The GPU must outlive the launcher and its pipelines.
  static Result<std::unique_ptr<Launcher>> create(const Gpu& gpu, PrintSink print,
                                                  bool checksEachPass = false);
  virtual ~Launcher() = default;

  virtual Result<std::shared_ptr<const CompiledShader>> compile(llvm::Module& module,
                                                                const RootSignature& root) const = 0;
  // Most of a pipeline's compilation happens here.
  virtual Result<std::unique_ptr<Pipeline>> link(std::span<const ShaderGroup> groups) const = 0;

  // Queues the launch, and waits for it if it prints.
  virtual Status launch(const Pipeline& pipeline, const Launch& launch) = 0;

  // Waits for queued work. DeviceLost if a launch has broken a rule of ray tracing.
  virtual Status finish() = 0;
};

}  // namespace rl::cuda
