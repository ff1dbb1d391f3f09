#pragma once

namespace llvm {
class PassBuilder;
}

namespace rl::cuda {

// Teaches LLVM's pipeline parser the GPU's passes.
void registerPasses(llvm::PassBuilder& builder);

}  // namespace rl::cuda
