#include "cuda/codegen/approximate.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "ir/ops.h"
#include "ir/shader.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rl::cuda {
namespace {

bool isRoot(Value* value) { return match(value, m_Sqrt(m_Value())); }

bool isDivisionOrRoot(Instruction& instruction) {
  return instruction.getType()->isFloatTy() &&
         (instruction.getOpcode() == Instruction::FDiv || isRoot(&instruction));
}

bool mayApproximate(Value* value) {
  auto* instruction = dyn_cast<Instruction>(value);
  return instruction && isDivisionOrRoot(*instruction) && instruction->hasMetadata(LLVMContext::MD_fpmath);
}

Value* createReciprocal(IRBuilderBase& builder, Value* divisor) {
  if (isa<Constant>(divisor)) return builder.CreateFDiv(ConstantFP::get(divisor->getType(), 1), divisor);
  if (isRoot(divisor) && mayApproximate(divisor))
    return builder.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_ftz_f,
                                   cast<CallInst>(divisor)->getArgOperand(0));
  return builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, divisor);
}

Value* approximate(Instruction& exact) {
  IRBuilder<> builder(&exact);
  Value* first = exact.getOperand(0);
  if (isRoot(&exact)) return builder.CreateIntrinsic(Intrinsic::nvvm_sqrt_approx_ftz_f, first);
  Value* reciprocal = createReciprocal(builder, exact.getOperand(1));
  return match(first, m_FPOne()) ? reciprocal : builder.CreateFMul(first, reciprocal);
}

}  // namespace

PreservedAnalyses AllowApproximationPass::run(Function& function, FunctionAnalysisManager&) {
  if (function.hasFnAttribute(ir::kKeepsDenormals)) return PreservedAnalyses::all();
  for (Instruction& instruction : instructions(function))
    if (isDivisionOrRoot(instruction))
      instruction.setMetadata(LLVMContext::MD_fpmath, MDBuilder(function.getContext()).createFPMath(2.5f));
  return PreservedAnalyses::all();
}

// Divisions go first, while they can still see a root in their divisor.
PreservedAnalyses ApproximatePass::run(Function& function, FunctionAnalysisManager&) {
  for (bool roots : {false, true})
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (mayApproximate(&instruction) && isRoot(&instruction) == roots)
        ir::replace(&instruction, approximate(instruction));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cuda
