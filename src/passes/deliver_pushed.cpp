#include "passes/deliver_pushed.h"

#include <llvm/ADT/StringExtras.h>

#include "ir/continuations.h"
#include "ir/pushed.h"
#include "ir/shader.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

// An address is read as an integer, which tells the GPU's passes that it is a device address.
Value* createRead(IRBuilderBase& builder, const Argument& parameter, Type* type) {
  bool isRoot = parameter.hasAttribute(ir::kFromRoot);
  uint32_t index = 0;
  to_integer(parameter.getParent()
                 ->getAttributes()
                 .getParamAttr(parameter.getArgNo(), isRoot ? ir::kFromRoot : ir::kFromBlock)
                 .getValueAsString(),
             index);
  Type* stored = type->isPointerTy() ? parameter.getParent()->getDataLayout().getIntPtrType(type) : type;
  Value* read = isRoot ? ir::createOp(builder, ir::Op::RootGlobal, builder.getInt32(index), stored)
                       : ir::createOp(builder, ir::Op::Pushed, builder.getInt32(index));
  return createSameBits(builder, read, type);
}

void deliver(Argument& parameter) {
  while (!parameter.use_empty()) {
    Use& use = *parameter.use_begin();
    auto* user = cast<Instruction>(use.getUser());
    IRBuilder<> builder(user);
    if (isa<BitCastInst>(user)) {
      ir::replace(user, createRead(builder, parameter, user->getType()));
    } else if (auto* phi = dyn_cast<PHINode>(user)) {
      BasicBlock* source = phi->getIncomingBlock(use);
      builder.SetInsertPoint(source->getTerminator());
      phi->setIncomingValueForBlock(source, createRead(builder, parameter, parameter.getType()));
    } else {
      user->replaceUsesOfWith(&parameter, createRead(builder, parameter, parameter.getType()));
    }
  }
}

}  // namespace

PreservedAnalyses DeliverPushedPass::run(Module& module, ModuleAnalysisManager& analyses) {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  for (Function* shader : ir::shadersOf(module)) {
    SmallVector<Type*> kept;
    for (Argument& parameter : shader->args()) {
      if (ir::isPushed(parameter))
        deliver(parameter);
      else
        kept.push_back(parameter.getType());
    }
    if (kept.size() < shader->arg_size())
      ir::changeType(*shader, FunctionType::get(shader->getReturnType(), kept, false));
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
