// Moves each rl.derivative, with the arithmetic that leads to it, as early as its operand allows.
//
// Programs sample textures after a discard or under a condition, where the other lanes of the quad are gone.
// If the coordinate comes from inputs and constants, its derivative is then taken while they are still there.
// A derivative that comes before all ray queries also lets the scheduler regroup the shader freely.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct HoistDerivativesPass : llvm::PassInfoMixin<HoistDerivativesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
