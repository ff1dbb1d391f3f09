// Turns each call that prints into a record in the buffer of ir/print_buffer.h, to which
// abi::DispatchGlobals::host points on a GPU. A record names its format by a hash, so that no shader needs to
// know the others of its pipeline.
#pragma once

#include <llvm/IR/PassManager.h>

#include <string>
#include <vector>

namespace rl::cuda {

struct PrintFormat;

struct LowerPrintingPass : llvm::PassInfoMixin<LowerPrintingPass> {
  std::vector<PrintFormat>* formats = nullptr;  // gets those that the shader uses; may be null

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::cuda
