#pragma once

namespace llvm {
class PassBuilder;
}

namespace rl::opencl {

// Adds, as passes, those steps of the front end that need nothing but IR.
void registerPasses(llvm::PassBuilder& builder);

}  // namespace rl::opencl
