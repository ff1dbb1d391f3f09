// Checks that each access through a device address lies in a live buffer, and sends it to a spare page if
// not.
//
// A device address is a pointer that was made from an integer. Each access first tries the buffer that it met
// last, which the host leaves in abi::Host::liveRanges.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct CheckAddressesPass : llvm::PassInfoMixin<CheckAddressesPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
