#include "passes/lower_global_root_signature.h"

#include <llvm/ADT/StringExtras.h>

#include "abi/dispatch.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

Value* lowerRead(IRBuilderBase& builder, CallInst& read) {
  Value* index = read.getArgOperand(0);
  if (uint32_t last = 0;
      read.hasFnAttr(kLastRootWord) && to_integer(read.getFnAttr(kLastRootWord).getValueAsString(), last))
    index = builder.CreateBinaryIntrinsic(Intrinsic::umin, index, builder.getInt32(last));
  Value* word = builder.CreateZExt(index, builder.getInt64Ty());
  Value* offset =
      builder.CreateAdd(builder.CreateShl(word, 2), builder.getInt64(sizeof(abi::DispatchGlobals)));
  // A 64-bit value may start at any word.
  auto* known = dyn_cast<ConstantInt>(offset);
  Align alignment = commonAlignment(Align::Of<abi::DispatchGlobals>(), known ? known->getZExtValue() : 4);
  Value* address = builder.CreatePtrAdd(ir::createOp(builder, ir::Op::Globals), offset);
  return ir::createInvariantLoad(builder, read.getType(), address, alignment);
}

}  // namespace

PreservedAnalyses LowerGlobalRootSignaturePass::run(Function& function, FunctionAnalysisManager&) {
  return preserveControlFlow(lowerEach<ir::OpCall<ir::Op::RootGlobal>>(function, lowerRead));
}

}  // namespace rl::passes
