// Joins a pipeline's shaders, the scheduler and the traversal into one kernel.
#pragma once

#include "cuda/codegen/kernel_shape.h"

namespace rl::cuda {

constexpr const char* kKernelName = "raylathe";

struct KernelOptions {
  KernelShape shape;
  bool isChecked = false;           // by the verifier
  llvm::raw_ostream* ir = nullptr;  // receives what goes to the code generator
};

// The kernel's one parameter: Parameters, and then the root words.
uint32_t parameterSizeOf(const Program& program);

Result<std::string> generatePtx(const Program& program, const KernelOptions& options);

}  // namespace rl::cuda
