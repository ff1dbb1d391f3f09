#include "passes/make_reducible.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::passes {

PreservedAnalyses MakeReduciblePass::run(Function& function, FunctionAnalysisManager& analyses) {
  SmallPtrSet<BasicBlock*, 8> entries;
  for (const Cycle* outermost : analyses.getResult<CycleAnalysis>(function).toplevel_cycles())
    for (const Cycle* cycle : depth_first(outermost))
      if (!cycle->isReducible()) entries.insert_range(cycle->entries());
  if (entries.empty()) return PreservedAnalyses::all();

  for (BranchInst* branch : ir::collect<BranchInst>(function))
    if (count_if(branch->successors(), [&](BasicBlock* next) { return entries.contains(next); }) == 2)
      for (unsigned side : {0, 1}) SplitKnownCriticalEdge(branch, side);
  analyses.invalidate(function, PreservedAnalyses::none());
  FixIrreduciblePass().run(function, analyses);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
