// A linked pipeline and its kernels.
#pragma once

#include <list>
#include <mutex>

#include "cuda/codegen/kernel.h"
#include "cuda/driver/gpu.h"

namespace rl::cuda {

// What brings a kernel its pushed words.
struct Gathering {
  Kernel kernel;
  uint64_t gathered, bank, bytes;
};

struct LoadedKernel {
  KernelShape shape;
  Module module;
  Kernel kernel;
  uint32_t residentBlocks;  // on the whole GPU
  std::optional<Gathering> gathering;
};

class GpuPipeline : public Pipeline {
 public:
  GpuPipeline(const Gpu& gpu, std::span<const ShaderGroup> groups, bool checksEachPass)
      : gpu_(gpu), program_(groups), checksEachPass_(checksEachPass) {}

  ShaderIdentifier identifier(size_t group) const override { return toBytes(program_.identifier(group)); }

  const Program& program() const { return program_; }

  // A local stack's size is part of the code, so an unusually large one needs a kernel of its own.
  Result<const LoadedKernel*> kernelFor(uint32_t stackSize) const;

 private:
  Result<LoadedKernel> load(const KernelShape& shape) const;

  const Gpu& gpu_;
  Program program_;
  bool checksEachPass_;
  mutable std::mutex mutex_;
  mutable std::list<LoadedKernel> kernels_;
};

}  // namespace rl::cuda
