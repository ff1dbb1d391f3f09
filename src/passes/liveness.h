// When the contents of an allocation matter: a variable's memory, or a ray query's slot.
//
// A lifetime has one start, which dominates every use, and every path from the start meets one end.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "passes/spans.h"

namespace rl::passes {

struct Usage {
  // Nothing that was held before this instruction ran is read after it. Its position starts no lifetime.
  llvm::Instruction* allocation = nullptr;
  llvm::SmallVector<llvm::Instruction*> uses;
  llvm::SmallVector<llvm::Instruction*> overwrites;  // the uses that replace all of the contents
  llvm::SmallVector<llvm::Instruction*> escapes;     // the uses after which any instruction may be one
};

struct Lifetime {
  llvm::Instruction* start = nullptr;  // begins just before this
  // Ends just after each of these instructions, and on each of these edges.
  llvm::SmallVector<llvm::Instruction*> lastUses;
  llvm::SmallVector<std::pair<llvm::BasicBlock*, llvm::BasicBlock*>> endEdges;
  Spans span;  // the function's instructions, in order, from the start to the ends inclusive
};

// Describes the function as it is when this is constructed, so gather all lifetimes before changing it.
class Liveness {
 public:
  explicit Liveness(llvm::Function& function);

  Lifetime lifetimeOf(Usage usage) const;

  // Whether the invocation can be suspended during the lifetime.
  bool hasStop(const Lifetime& lifetime) const { return lifetime.span.overlaps(stops_); }

 private:
  llvm::Instruction* findStart(const Usage& usage) const;
  llvm::Instruction* hoistAboveCarryingCycles(llvm::Instruction* start, const Usage& usage) const;
  llvm::Instruction* above(const llvm::BasicBlock* block) const;

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> positions_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> components_;  // strongly connected
  Spans stops_;
};

// Brackets lifetimes that do not overlap with llvm.lifetime.start and llvm.lifetime.end of `variable`. An
// edge on which one ends is split if its target has other predecessors.
void markLifetimes(llvm::AllocaInst& variable, llvm::ArrayRef<Lifetime> lifetimes);

}  // namespace rl::passes
