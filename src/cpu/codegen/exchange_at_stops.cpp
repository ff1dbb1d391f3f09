#include "cpu/codegen/exchange_at_stops.h"

#include "ir/continuations.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using abi::Invocation;

void exchange(IRBuilderBase& builder, Value* value) {
  Value* bits = builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits()));
  builder.CreateStore(builder.CreateZExt(bits, builder.getInt64Ty()),
                      ir::createInvocationField(builder, offsetof(Invocation, operand)));
  ir::createSuspend(builder, abi::Action::Exchange);
}

Value* loadShare(IRBuilderBase& builder, Type* type, Value* lane) {
  Value* address = builder.CreateGEP(builder.getInt64Ty(),
                                     ir::createInvocationField(builder, offsetof(Invocation, exchanged)),
                                     builder.CreateAnd(lane, abi::kSubgroupSize - 1));
  Value* bits = builder.CreateLoad(builder.getInt64Ty(), address);
  return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(type->getScalarSizeInBits())),
                               type);
}

Value* loadBallot(IRBuilderBase& builder) {
  Value* ballot = builder.getInt32(0);
  for (unsigned lane = 0; lane < abi::kSubgroupSize; ++lane) {
    Value* vote = loadShare(builder, builder.getInt32Ty(), builder.getInt32(lane));
    ballot = builder.CreateOr(builder.CreateShl(vote, lane), ballot);
  }
  return ballot;
}

void lowerBlock(BasicBlock& block) {
  Value* exchanged = nullptr;  // one stop serves a run of shuffles of one value
  for (Instruction& instruction : make_early_inc_range(block)) {
    IRBuilder<> builder(&instruction);
    std::optional<ir::Op> op = ir::opOf(instruction);
    if (ir::hasProperty(instruction, ir::kStop)) exchanged = nullptr;
    if (op == ir::Op::SubgroupBarrier) {
      ir::createSuspend(builder, abi::Action::Yield);
      instruction.eraseFromParent();
    } else if (op == ir::Op::SubgroupBallot || op == ir::Op::SubgroupShuffle) {
      Value* value = instruction.getOperand(0);
      if (std::exchange(exchanged, value) != value) exchange(builder, value);
      ir::replace(&instruction, op == ir::Op::SubgroupBallot
                                    ? loadBallot(builder)
                                    : loadShare(builder, value->getType(), instruction.getOperand(1)));
    }
  }
}

}  // namespace

PreservedAnalyses ExchangeAtStopsPass::run(Function& function, FunctionAnalysisManager&) {
  for (BasicBlock& block : function) lowerBlock(block);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cpu
