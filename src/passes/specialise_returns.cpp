#include "passes/specialise_returns.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/continuations.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::passes {
namespace {

Function* copyFor(Function& continuation, ir::InlinedCalleeOp& choice, uint32_t number) {
  Function* copy =
      Function::Create(continuation.getFunctionType(), continuation.getLinkage(),
                       continuation.getName() + ".callee" + Twine(number), continuation.getParent());
  ValueToValueMapTy values;
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(copy, &continuation, values, CloneFunctionChangeType::GlobalChanges, returns);
  copy->setAttributes({});
  ir::replace(cast<Instruction>(values[&choice]), ConstantInt::get(choice.getType(), number));
  return copy;
}

}  // namespace

PreservedAnalyses SpecialiseReturnsPass::run(Module& module, ModuleAnalysisManager&) {
  uint32_t sites = 0;
  SmallVector<ir::InlinedCalleeOp*> choices;
  for (Function& function : module) {
    sites += ir::sitesOf(function).size();
    append_range(choices, ir::collect<ir::InlinedCalleeOp>(function));
  }
  for (ir::InlinedCalleeOp* choice : choices) {
    Function& continuation = *choice->getFunction();
    for (uint32_t numbers = choice->numbers(); numbers; numbers &= numbers - 1) {
      const uint32_t number = countr_zero(numbers);
      Function* copy = copyFor(continuation, *choice, number);
      ir::addSite(*copy, sites++);
      ir::setNumber(*copy, ir::kCalleeNumber, number);
      ir::setNumber(*copy, ir::kReturnSite, ir::sitesOf(continuation).front());
    }
    ir::replace(choice, ConstantInt::get(choice->getType(), 0));
  }
  return choices.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

}  // namespace rl::passes
