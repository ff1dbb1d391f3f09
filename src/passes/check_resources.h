// Checks the use of descriptors: buffers, images, samplers and acceleration structures. Also lowers
// rl.check.index, and finds NaNs that are stored to an image or a colour attachment.
//
// Accesses outside a resource are harmless already, so this only reports them. Each gets one test, which a
// null descriptor fails too; the host tells the causes apart. It must run before the shader library is
// linked.
#pragma once

#include <llvm/IR/PassManager.h>

#include "ir/root_signature.h"

namespace rl::passes {

struct CheckResourcesPass : llvm::PassInfoMixin<CheckResourcesPass> {
  RootSignature root;

  // Takes nothing or `robust`. Every binding then has one descriptor.
  static llvm::Expected<CheckResourcesPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses) const;
};

}  // namespace rl::passes
