// Turns the inputs, built-ins and outputs of a vertex or fragment shader into accesses to its block (see
// abi/graphics.h), and tells what it uses. The block is like a workgroup, whose subgroups are the batches.
//
// A pushed input is one load: from its row, or for a whole batch from the provoking vertex. The other inputs
// of a fragment shader are interpolated from its primitive's three vertices.
#pragma once

#include <llvm/IR/PassManager.h>

#include "cpu/stage_use.h"

namespace rl::cpu {

struct LowerStageIoPass : llvm::PassInfoMixin<LowerStageIoPass> {
  StageUse* result = nullptr;
  llvm::raw_ostream* report = nullptr;

  // Takes nothing, or `report`, which prints what the shader uses.
  static llvm::Expected<LowerStageIoPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::cpu
