// Tells the host of each trace and call, of its return, and of the entry into a shader that takes a payload.
// The host keeps the chain of traces, compares payload types, and may make a ray miss or skip it.
//
// Each payload gets a shadow, which payload_shadows.h describes. It follows measure-payloads, and leaves to
// the host what that pass leaves to the scheduler.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct CheckCallsPass : llvm::PassInfoMixin<CheckCallsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
