// Turns what can be delivered before a shader starts (pushed) into trailing parameters, in place of the
// instructions that would fetch it (pull it):
//
//   define void @main() {                                define void @main(float inreg "rl.from-block"="0"
//   %x) {
//     %a = call ptr @rl.buffer.address(%d, 16, 4, 0)  =>
//     %x = load float, ptr %a, !invariant.load
//
// Root words with a constant index are always pushed, and so are stage inputs as push_inputs.h describes.
// Invariant 32-bit loads at a constant offset of a buffer are pushed within a budget: in gather mode word by
// word, and in simple mode as one range for each of up to four buffers.
#pragma once

#include <llvm/IR/PassManager.h>

#include "passes/push_info.h"
#include "passes/push_options.h"

namespace rl::passes {

struct PushAnalysisPass : llvm::PassInfoMixin<PushAnalysisPass> {
  PushOptions options;
  PushInfo* result = nullptr;  // of the module's last shader
  llvm::raw_ostream* report = nullptr;

  // Takes the parameters of PushOptions::parse, and `report`, which prints each shader's PushInfo.
  static llvm::Expected<PushAnalysisPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::passes
