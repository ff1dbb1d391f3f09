#include "passes/lower_global_root_signature.h"

#include "abi/dispatch.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

Value* lowerRead(IRBuilderBase& builder, CallInst& read) {
  Value* word = builder.CreateZExt(read.getArgOperand(0), builder.getInt64Ty());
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
