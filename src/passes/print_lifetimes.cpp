#include "passes/print_lifetimes.h"

#include "ir/ops.h"
#include "passes/variable_usage.h"

using namespace llvm;

namespace rl::passes {
namespace {

void printPlace(StringRef what, const Instruction& instruction) {
  outs() << "  " << what << ' ' << instruction.getParent()->getName() << ':' << instruction << '\n';
}

}  // namespace

PreservedAnalyses PrintLifetimesPass::run(Function& function, FunctionAnalysisManager&) {
  Liveness liveness(function);
  for (AllocaInst* variable : ir::collect<AllocaInst>(function)) {
    Lifetime lifetime = liveness.lifetimeOf(usageOf(*variable));
    outs() << "lifetime of " << variable->getName() << " in " << function.getName() << " {\n";
    printPlace("starts in", *lifetime.start);
    for (Instruction* last : lifetime.lastUses) printPlace("ends in", *last);
    for (auto [from, to] : lifetime.endEdges)
      outs() << "  ends from " << from->getName() << " to " << to->getName() << '\n';
    outs() << "}\n";
  }
  return PreservedAnalyses::all();
}

}  // namespace rl::passes
