#include "passes/lower_buffer_addresses.h"

#include "abi/descriptors.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

Value* loadField(IRBuilderBase& builder, const ir::BufferAddressOp& access, Type* type, size_t offset) {
  return ir::createInvariantLoad(builder, type, ir::createOffset(builder, access.descriptor(), offset));
}

Value* lowerAddress(IRBuilderBase& builder, ir::BufferAddressOp& access) {
  Value* buffer = loadField(builder, access, builder.getPtrTy(), offsetof(abi::BufferDescriptor, address));
  Value* isInside = createIsInside(builder, access);
  Value* address = builder.CreatePtrAdd(buffer, builder.CreateZExt(access.offset(), builder.getInt64Ty()));
  Value* spare = access.isForWriting() ? createDiscardPage(builder) : createZeroPage(builder);
  return builder.CreateSelect(isInside, address, spare);
}

}  // namespace

Value* createIsInside(IRBuilderBase& builder, const ir::BufferAddressOp& access) {
  Value* size = loadField(builder, access, builder.getInt32Ty(), offsetof(abi::BufferDescriptor, size));
  // `offset + access size <= size` could wrap round. This form cannot, and its limit is the same for every
  // offset.
  Value* limit =
      builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, size, builder.getInt32(access.size() - 1));
  return builder.CreateICmpULT(access.offset(), limit, "inside");
}

PreservedAnalyses LowerBufferAddressesPass::run(Function& function, FunctionAnalysisManager&) {
  return preserveControlFlow(lowerEach<ir::BufferAddressOp>(function, lowerAddress));
}

}  // namespace rl::passes
