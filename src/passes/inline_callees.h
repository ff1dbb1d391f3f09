// Inlines, after the traces and calls of a module's first shader, those of its other shaders that they may
// enter. Those are numbered from 1, and then no longer exist on their own.
//
//   trace(..., payload)
//   switch (rl.inlined_callee) { case 1: closest-hit(payload); break; case 3: miss(payload); }
//
// A scheduler that finds one of them in the binding table resumes the caller at once, which saves a batch,
// and the payload's address is known. Any other record runs as usual, so the choice here affects only speed.
//
// The shaders must have been through lower-ray-stages and lower-local-root-signature.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

// rl.inlined_callee has a bit for each.
constexpr unsigned kMostCallees = 31;

// Whether the shader can run in the middle of another's continuation: it never stops, and has no subgroups.
bool isLeaf(llvm::Function& function);

struct InlineCalleesPass : llvm::PassInfoMixin<InlineCalleesPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

}  // namespace rl::passes
