#include "passes/promote_variables.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "passes/rewrite.h"
#include "passes/variable_fields.h"

using namespace llvm;

namespace rl::passes {
namespace {

void promoteWhereLive(AllocaInst& variable) {
  const auto accesses = map_to_vector(variable.users(), CastTo<Instruction>);
  SSAUpdater values;
  if (!accesses.empty()) LoadAndStorePromoter(accesses, values).run(accesses);
  variable.eraseFromParent();
}

}  // namespace

void promote(ArrayRef<AllocaInst*> variables, DominatorTree& dominators) {
  if (!hasNItemsOrMore(*dominators.getRoot()->getParent(), PromoteVariablesPass::kLeastBlocks))
    return PromoteMemToReg(variables, dominators);
  for (AllocaInst* variable : variables) promoteWhereLive(*variable);
}

Expected<PromoteVariablesPass> PromoteVariablesPass::parse(StringRef parameters) {
  PromoteVariablesPass pass;
  if (!parameters.empty() && parameters.getAsInteger(10, pass.leastBlocks))
    return createStringError("the parameter must be a number of blocks");
  return pass;
}

PreservedAnalyses PromoteVariablesPass::run(Function& function, FunctionAnalysisManager&) const {
  if (!hasNItemsOrMore(function, leastBlocks)) return PreservedAnalyses::all();
  SmallVector<AllocaInst*> extracted;
  for (AllocaInst* variable : ir::collect<AllocaInst>(function)) {
    const std::optional<VariableFields> fields = fieldsOf(*variable);
    if (!fields || !fields->stops.empty()) continue;
    for (uint64_t offset : make_first_range(fields->fields))
      extracted.push_back(extractField(*variable, *fields, offset));
    for (const VariableFields::Clearing& clearing : fields->clearings) clearing.call->eraseFromParent();
  }
  for (AllocaInst* variable : extracted) promoteWhereLive(*variable);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
