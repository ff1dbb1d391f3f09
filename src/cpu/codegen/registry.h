#pragma once

namespace llvm {
class PassBuilder;
}

namespace rl::cpu {

// Adds the passes of the CPU back end.
void registerPasses(llvm::PassBuilder& builder);

}  // namespace rl::cpu
