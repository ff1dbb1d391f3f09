// Turns rl.descriptor and rl.push_constant into reads of the global root signature.
#pragma once

#include <llvm/IR/PassManager.h>

#include "ir/root_signature.h"

namespace rl::passes {

class BindResourcesPass : public llvm::PassInfoMixin<BindResourcesPass> {
 public:
  explicit BindResourcesPass(RootSignature signature) : signature_(std::move(signature)) {}

  // Takes `constants=WORDS` and any number of `binding=SET:BINDING:COUNT:WORD:OFFSET:STRIDE:SAMPLER_OFFSET`,
  // with semicolons between them.
  static llvm::Expected<BindResourcesPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;

 private:
  RootSignature signature_;
};

}  // namespace rl::passes
