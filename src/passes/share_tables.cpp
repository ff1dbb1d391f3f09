#include "passes/share_tables.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "ir/ops.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Null unless the copy fills a variable from a table.
AllocaInst* variableFilledBy(const MemCpyInst& copy) {
  auto* variable = dyn_cast<AllocaInst>(copy.getRawDest());
  auto* table = dyn_cast<GlobalVariable>(copy.getRawSource());
  if (!variable || !table || !table->isConstant() || !copy.getLengthInBytes()) return nullptr;
  std::optional<TypeSize> size = variable->getAllocationSize(copy.getDataLayout());
  bool fits = size && *copy.getLengthInBytes() == *size && table->getType() == variable->getType() &&
              table->getAlign().valueOrOne() >= variable->getAlign();
  return fits ? variable : nullptr;
}

// The variable's writes, if every read sees the copy. A write that dominates the copy cannot come between it
// and a read that it dominates.
std::optional<SmallVector<Instruction*>> needlessWrites(AllocaInst& variable, MemCpyInst& copy,
                                                        const DominatorTree& dominators) {
  SmallVector<Instruction*> writes;
  SmallVector<Value*> addresses{&variable};
  while (!addresses.empty()) {
    for (Use& use : addresses.pop_back_val()->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      bool reads = isa<LoadInst>(user) || (isa<MemCpyInst>(user) && use.getOperandNo() == 1);
      if (isa<GetElementPtrInst>(user))
        addresses.push_back(user);
      else if (user == &copy || (isa<MemSetInst>(user) && dominators.dominates(user, &copy)))
        writes.push_back(user);
      else if (!reads || !dominators.dominates(&copy, user))
        return std::nullopt;
    }
  }
  return writes;
}

}  // namespace

// In program order, so that a copy of a copy goes too.
PreservedAnalyses ShareTablesPass::run(Function& function, FunctionAnalysisManager& analyses) {
  bool changed = false;
  for (MemCpyInst* copy : ir::collect<MemCpyInst>(function)) {
    AllocaInst* variable = variableFilledBy(*copy);
    if (!variable) continue;
    auto writes = needlessWrites(*variable, *copy, analyses.getResult<DominatorTreeAnalysis>(function));
    if (!writes) continue;
    variable->replaceAllUsesWith(copy->getRawSource());
    variable->eraseFromParent();
    for (Instruction* write : *writes) write->eraseFromParent();
    changed = true;
  }
  return preserveControlFlow(changed);
}

}  // namespace rl::passes
