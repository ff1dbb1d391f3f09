// Cuts each shader at its rl.suspend calls into continuations, which share a frame.
//
//   %x = load ...                  @main:    %x = load ...
//   rl.suspend(action)       =>              store %x, frame + 0
//   use %x                                   rl.leave(action, 1)
//                                  @main.1:  use (load frame + 0)
//
// The shader must be reducible, and have no parameters. The function for site 0 takes its place. For a
// debugger that is the whole shader, and its stops remain.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct SplitPass : llvm::PassInfoMixin<SplitPass> {
  llvm::raw_ostream* report = nullptr;  // for each shader's continuations and frame

  // `split<report>` reports to standard output.
  static llvm::Expected<SplitPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::passes
