#include "passes/fuse_multiply_add.h"

#include "ir/ops.h"

using namespace llvm;

namespace rl::passes {
namespace {

BinaryOperator* fusableProduct(Value* value) {
  auto* product = dyn_cast<BinaryOperator>(value);
  bool isFusable = product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() &&
                   product->hasOneUse();
  return isFusable ? product : nullptr;
}

void fuse(BinaryOperator* sum) {
  unsigned side = fusableProduct(sum->getOperand(0)) ? 0 : 1;
  BinaryOperator* product = fusableProduct(sum->getOperand(side));
  if (!product) return;
  IRBuilder<> builder(sum);
  Value* factor = product->getOperand(0);
  Value* addend = sum->getOperand(1 - side);
  if (sum->getOpcode() == Instruction::FSub) {
    Value*& subtracted = side == 0 ? addend : factor;
    subtracted = builder.CreateFNeg(subtracted);
  }
  ir::replace(sum, builder.CreateFMA(factor, product->getOperand(1), addend));
  product->eraseFromParent();
}

// Targets without half-precision arithmetic would round a fused operation twice.
bool isFusableSum(const BinaryOperator* sum) {
  return (sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub) &&
         sum->hasAllowContract() && sum->getType()->getScalarSizeInBits() >= 32;
}

}  // namespace

PreservedAnalyses FuseMultiplyAddPass::run(Function& function, FunctionAnalysisManager&) {
  SmallVector<BinaryOperator*> sums = ir::collect<BinaryOperator>(function);
  erase_if(sums, std::not_fn(isFusableSum));
  for (BinaryOperator* sum : sums) fuse(sum);
  for (Instruction& instruction : instructions(function))
    if (isa<FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
