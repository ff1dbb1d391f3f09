// Fuses constant-offset loads of the dispatch globals and the global root signature into vector loads.
//
// Memory is divided into granules, and each run of granules that loads touch becomes one load. That spans
// only from the first to the last word needed, so it never leaves the signature.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

class FuseRootLoadsPass : public llvm::PassInfoMixin<FuseRootLoadsPass> {
 public:
  explicit FuseRootLoadsPass(unsigned granuleSize = 64) : granuleSize_(granuleSize) {}

  // Takes nothing, or `granule=BYTES` with a power of two from 16 to 256.
  static llvm::Expected<FuseRootLoadsPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;

 private:
  unsigned granuleSize_;
};

}  // namespace rl::passes
