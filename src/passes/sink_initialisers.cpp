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

bool sink(MemSetInst& initialiser, const DominatorTree& dominators, const CycleInfo& cycles) {
  auto* variable = dyn_cast<AllocaInst>(initialiser.getRawDest());
  if (!variable) return false;
  Usage usage = usageOf(*variable);
  if (!usage.escapes.empty()) return false;
  Instruction* place = nullptr;
  for (Instruction* use : usage.uses) {
    if (use == &initialiser || !use->mayReadOrWriteMemory() || use->isLifetimeStartOrEnd()) continue;
    if (!dominators.isReachableFromEntry(use->getParent()) || !dominators.dominates(&initialiser, use))
      return false;
    place = place ? dominators.findNearestCommonDominator(place, use) : use;
  }
  if (!place) return false;
  BasicBlock* home = initialiser.getParent();
  while (place->getParent() != home && repeatsWithout(place->getParent(), home, cycles))
    place = dominators[place->getParent()]->getIDom()->getBlock()->getTerminator();
  initialiser.moveBefore(place->getIterator());
  return true;
}

}  // namespace

PreservedAnalyses SinkInitialisersPass::run(Function& function, FunctionAnalysisManager& analyses) {
  bool hasMoved = false;
  for (MemSetInst* initialiser : ir::collect<MemSetInst>(function))
    hasMoved |= sink(*initialiser, analyses.getResult<DominatorTreeAnalysis>(function),
                     analyses.getResult<CycleAnalysis>(function));
  return preserveControlFlow(hasMoved);
}

}  // namespace rl::passes
