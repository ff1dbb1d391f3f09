#include "passes/continuation_abi.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace rl::passes {

Value* createBuiltin(IRBuilderBase& builder, const BuiltinSource& source, ir::Builtin which, unsigned axis) {
  using ir::Builtin;
  auto other = [&](Builtin builtin, unsigned along = 0) {
    return createBuiltin(builder, source, builtin, along);
  };
  auto load = [&](Value* base, size_t offset) {
    return ir::createInvariantLoad(builder, builder.getInt32Ty(),
                                   ir::createOffset(builder, base, offset + axis * sizeof(uint32_t)));
  };
  auto [width, height, depth] = source.workgroupSize;
  Value* extent = builder.getInt32(source.workgroupSize[axis]);
  Value* subgroupSize = builder.getInt32(source.subgroupSize);
  switch (which) {
    case Builtin::GlobalId:
      return load(source.invocation, offsetof(abi::Invocation, id));
    case Builtin::LaunchSize:
      return load(source.globals, offsetof(abi::DispatchGlobals, size));
    case Builtin::WorkgroupId:
      return builder.CreateUDiv(other(Builtin::GlobalId, axis), extent);
    case Builtin::LocalId:
      return builder.CreateURem(other(Builtin::GlobalId, axis), extent);
    case Builtin::LocalIndex: {
      Value* index = other(Builtin::LocalId, 2);
      for (unsigned inner : {1, 0}) {
        index = builder.CreateMul(index, builder.getInt32(source.workgroupSize[inner]));
        index = builder.CreateAdd(index, other(Builtin::LocalId, inner));
      }
      return index;
    }
    case Builtin::SubgroupSize:
      return subgroupSize;
    case Builtin::SubgroupLane:
      return builder.CreateURem(other(Builtin::LocalIndex), subgroupSize);
    case Builtin::SubgroupId:
      return builder.CreateUDiv(other(Builtin::LocalIndex), subgroupSize);
    case Builtin::SubgroupCount:
      return builder.getInt32(divideCeil(width * height * depth, source.subgroupSize));
  }
  llvm_unreachable("the lint checks built-ins");
}

void returnOutcomes(Function& function, function_ref<uint32_t(uint32_t)> renumber) {
  auto returnAt = [&](BasicBlock* block, abi::Action action, uint32_t site) {
    Value* outcome = ConstantInt::get(function.getReturnType(), abi::packOutcome(action, site));
    ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(function.getContext(), outcome));
  };
  for (ReturnInst* end : ir::collect<ReturnInst>(function))
    returnAt(end->getParent(), abi::Action::Finish, 0);
  for (ir::LeaveOp* leave : ir::collect<ir::LeaveOp>(function)) {
    returnAt(leave->getParent(), leave->action(), leave->site() ? renumber(leave->site()) : 0);
    leave->eraseFromParent();
  }
  // The scheduler must get an outcome even from a shader that the optimiser has found to be undefined.
  for (UnreachableInst* end : ir::collect<UnreachableInst>(function))
    returnAt(end->getParent(), abi::Action::Finish, 0);
}

}  // namespace rl::passes
