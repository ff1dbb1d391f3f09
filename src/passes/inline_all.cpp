#include "passes/inline_all.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/ops.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr uint64_t kMaxInstructions = 2'000'000;

bool isInlinable(const CallBase* call) {
  return call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
}

// Last call first: inlining splits the block, and the part that moves is then short.
void inlineCalls(Function& shader) {
  SmallVector<CallBase*> calls = ir::collect<CallBase>(shader);
  while (!calls.empty()) {
    CallBase* call = calls.pop_back_val();
    if (!isInlinable(call)) continue;
    InlineFunctionInfo info;
    InlineFunction(*call, info);
    append_range(calls, info.InlinedCallSites);
  }
}

}  // namespace

bool fitsWhenInlined(Module& module) {
  CallGraph graph(module);
  DenseMap<const Function*, uint64_t> sizes;
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    Function* function = component->front()->getFunction();
    if (!function) continue;
    if (component.hasCycle()) return false;
    uint64_t size = function->getInstructionCount();
    for (CallInst* call : ir::collect<CallInst>(*function)) size += sizes.lookup(call->getCalledFunction());
    if (size > kMaxInstructions) return false;
    sizes[function] = size;
  }
  return true;
}

PreservedAnalyses InlineAllPass::run(Module& module, ModuleAnalysisManager& analyses) {
  if (!fitsWhenInlined(module)) {
    module.getContext().emitError("the shader has more than " + Twine(kMaxInstructions) +
                                  " instructions once its functions are inlined");
    return PreservedAnalyses::all();
  }
  for (Function* shader : ir::shadersOf(module)) inlineCalls(*shader);

  SmallVector<Function*> inlined;
  for (Function& function : module)
    if (!function.isDeclaration() && !ir::stageOf(function)) inlined.push_back(&function);
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  for (Function* function : inlined) function->dropAllReferences();
  for (Function* function : inlined) function->eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
