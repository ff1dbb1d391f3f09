#include "passes/sink_initialisers.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "passes/rewrite.h"
#include "passes/variable_usage.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Whether `block` can run twice without `dominator` running in between.
bool repeatsWithout(BasicBlock* block, BasicBlock* dominator, const CycleInfo& cycles) {
  const Cycle* cycle = cycles.getCycle(block);
  return cycle && (!cycle->contains(dominator) || !cycle->isReducible());
}

// Null if the initialiser stays.
Instruction* placeFor(MemSetInst& initialiser, const DominatorTree& dominators, const CycleInfo& cycles) {
  auto* variable = dyn_cast<AllocaInst>(initialiser.getRawDest());
  if (!variable) return nullptr;
  Usage usage = usageOf(*variable);
  if (!usage.escapes.empty()) return nullptr;
  Instruction* place = nullptr;
  for (Instruction* use : usage.uses) {
    if (use == &initialiser || !use->mayReadOrWriteMemory() || use->isLifetimeStartOrEnd()) continue;
    if (!dominators.isReachableFromEntry(use->getParent()) || !dominators.dominates(&initialiser, use))
      return nullptr;
    place = place ? dominators.findNearestCommonDominator(place, use) : use;
  }
  if (!place) return nullptr;
  BasicBlock* home = initialiser.getParent();
  while (place->getParent() != home && repeatsWithout(place->getParent(), home, cycles))
    place = dominators[place->getParent()]->getIDom()->getBlock()->getTerminator();
  return place;
}

}  // namespace

PreservedAnalyses SinkInitialisersPass::run(Function& function, FunctionAnalysisManager& analyses) {
  // All places are found first, since each move makes LLVM number its block again.
  SmallVector<std::pair<MemSetInst*, Instruction*>> moves;
  for (MemSetInst* initialiser : ir::collect<MemSetInst>(function))
    if (Instruction* place = placeFor(*initialiser, analyses.getResult<DominatorTreeAnalysis>(function),
                                      analyses.getResult<CycleAnalysis>(function)))
      moves.emplace_back(initialiser, place);
  for (auto [initialiser, place] : moves) initialiser->moveBefore(place->getIterator());
  return preserveControlFlow(!moves.empty());
}

}  // namespace rl::passes
