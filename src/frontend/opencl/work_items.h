// The work-item functions, which are lowered once the shape of the launch is known.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "frontend/opencl/program.h"

namespace rl::opencl {

struct LaunchShape {
  Extent groupSize{1, 1, 1};
  uint32_t partialAxes = 0;
  bool hasOffset = false;
};

bool isWorkItemFunction(const llvm::Function& function);

// A call to get_global_linear_id.
llvm::Value* createGlobalLinearId(llvm::IRBuilderBase& builder);

// Also makes the invocations that a partial work-group lacks return at once.
void lowerWorkItems(llvm::Function& shader, const LaunchShape& shape);

}  // namespace rl::opencl
