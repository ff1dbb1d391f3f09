#include "cpu/codegen/split_indices.h"

#include <llvm/IR/PatternMatch.h>

#include "ir/ops.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rl::cpu {
namespace {

constexpr uint64_t kFarthestNeighbour = 64;

void split(GetElementPtrInst* address) {
  Value* index = nullptr;
  Instruction* scaling = nullptr;
  uint64_t distance = 0;
  auto widened = m_SExt(m_AddLike(m_Value(index), m_ConstantInt(distance)));
  auto scaled = m_CombineOr(m_Shl(widened, m_ConstantInt()), m_Mul(widened, m_ConstantInt()));
  if (!match(address, m_PtrAdd(m_Value(), m_CombineAnd(m_Instruction(scaling), scaled))) ||
      !index->getType()->isIntegerTy(32) || distance > kFarthestNeighbour)
    return;
  IRBuilder<> builder(address);
  auto scale = [&](Value* count) {
    return builder.CreateBinOp(cast<BinaryOperator>(scaling)->getOpcode(),
                               builder.CreateSExt(count, scaling->getType()), scaling->getOperand(1));
  };
  Value* first = builder.CreatePtrAdd(address->getPointerOperand(), scale(index));
  address->replaceAllUsesWith(builder.CreatePtrAdd(first, scale(builder.getInt32(distance))));
  address->eraseFromParent();
}

}  // namespace

PreservedAnalyses SplitIndicesPass::run(Function& function, FunctionAnalysisManager&) {
  for (GetElementPtrInst* address : ir::collect<GetElementPtrInst>(function)) split(address);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cpu
