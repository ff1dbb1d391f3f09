// Checks each trace's ray, keeps the chain of traces and calls as abi::Links, and compares a shader's payload
// type with its caller's. The host is asked only if something may be wrong. It can then make a ray miss, skip
// a trace, or keep a shader from running.
//
// Each payload gets a shadow, which payload_shadows.h describes. It runs measure-payloads, and leaves to
// the host what that pass leaves to the scheduler.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct CheckCallsPass : llvm::PassInfoMixin<CheckCallsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
