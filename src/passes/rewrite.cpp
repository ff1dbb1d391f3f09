#include "passes/rewrite.h"

#include "abi/dispatch.h"

using namespace llvm;

namespace rl::passes {
namespace {

Value* loadGlobalPointer(IRBuilderBase& builder, size_t offset, StringRef name) {
  Value* field = ir::createOffset(builder, ir::createOp(builder, ir::Op::Globals), offset);
  Value* pointer = ir::createInvariantLoad(builder, builder.getPtrTy(), field, Align(8));
  pointer->setName(name);
  return pointer;
}

}  // namespace

PreservedAnalyses preserveControlFlow(bool hasChanged) {
  return hasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

Value* createHasAny(IRBuilderBase& builder, Value* word, uint32_t bits) {
  return builder.CreateIsNotNull(builder.CreateAnd(word, bits));
}

Value* createSameBits(IRBuilderBase& builder, Value* value, Type* type) {
  if (value->getType() == type) return value;
  auto withoutPointers = [&](Type* other) {
    return other->isPtrOrPtrVectorTy() ? builder.GetInsertBlock()->getDataLayout().getIntPtrType(other)
                                       : other;
  };
  Value* bits = builder.CreateBitOrPointerCast(value, withoutPointers(value->getType()));
  return builder.CreateBitOrPointerCast(builder.CreateBitCast(bits, withoutPointers(type)), type);
}

Value* createZeroPage(IRBuilderBase& builder) {
  return loadGlobalPointer(builder, offsetof(abi::DispatchGlobals, zeroPage), "zero.page");
}

Value* createDiscardPage(IRBuilderBase& builder) {
  return loadGlobalPointer(builder, offsetof(abi::DispatchGlobals, discardPage), "discard.page");
}

}  // namespace rl::passes
