// Lowers every rl.query.* operation to updates of a state word, accesses to a traversal slot, and
// rl.traverse.
//
// Run it once everything is inlined, and follow it with SROA, which puts the state words in registers. The
// slots of a function are one variable; queries that are never live together share a slot. Their number
// becomes the attribute ir::kQuerySlots, and its maximum the module flag of that name.
#pragma once

#include <llvm/IR/PassManager.h>

#include "passes/slot_kind.h"

namespace rl::passes {

struct InlineRaytracingPass : llvm::PassInfoMixin<InlineRaytracingPass> {
  SlotKind slots;

  // Takes nothing, or `in-registers`.
  static llvm::Expected<InlineRaytracingPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::passes
