// Make shaders tell the host what their rays do, as abi/ray_log.h describes, if the module wants a ray log.
//
// A shader asks once, at its start, whether its invocation is watched. All other calls wait behind a branch
// on the answer.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

// Starts, ends, traces, calls and reports. Shaders must be inlined and their payloads measured, and the
// any-hit shader not yet fused.
struct LogShadersPass : llvm::PassInfoMixin<LogShadersPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

// Goes just before inline-raytracing, since a handle tells only the queries of one group apart.
struct LogQueriesPass : llvm::PassInfoMixin<LogQueriesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
