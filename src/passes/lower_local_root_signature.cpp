#include "passes/lower_local_root_signature.h"

#include "ir/continuations.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Strides are multiples of this, and a table's memory can be read this far past its end. So one bounds check
// serves all constant offsets in a granule, and their loads share an address.
constexpr uint32_t kGranule = 32;
static_assert(kGranule <= abi::kReadAhead);

}  // namespace

PreservedAnalyses LowerLocalRootSignaturePass::run(Function& function, FunctionAnalysisManager&) {
  auto reads = ir::collect<ir::OpCall<ir::Op::RootLocal>>(function);
  if (reads.empty()) return PreservedAnalyses::all();

  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* data =
      builder.CreateLoad(builder.getPtrTy(),
                         ir::createInvocationField(builder, offsetof(abi::Invocation, recordData)), "record");
  Value* size = builder.CreateLoad(
      builder.getInt32Ty(), ir::createInvocationField(builder, offsetof(abi::Invocation, recordDataSize)));
  for (CallInst* read : reads) {
    builder.SetInsertPoint(read);
    Value* offset = read->getArgOperand(0);
    uint32_t withinGranule = 0;
    if (auto* constant = dyn_cast<ConstantInt>(offset)) {
      withinGranule = constant->getZExtValue() % kGranule;
      offset = builder.getInt32(constant->getZExtValue() - withinGranule);
    }
    Value* address =
        builder.CreateSelect(builder.CreateICmpULT(offset, size),
                             builder.CreatePtrAdd(data, builder.CreateZExt(offset, builder.getInt64Ty())),
                             createZeroPage(builder));
    Align alignment = std::min(Align(4), function.getDataLayout().getABITypeAlign(read->getType()));
    ir::replace(read, ir::createInvariantLoad(builder, read->getType(),
                                              ir::createOffset(builder, address, withinGranule), alignment));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
