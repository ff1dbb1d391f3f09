#include "frontend/common/memory.h"

#include "abi/descriptors.h"
#include "abi/dispatch.h"
#include "abi/image.h"
#include "abi/multisample.h"
#include "frontend/common/failure.h"
#include "ir/interface.h"

namespace rl::frontend {

Scalar allocate(Builder& b, uint64_t size, uint64_t alignment, const llvm::Twine& name) {
  // The sum is left to the split: by then variables share memory, and copies of tables are gone.
  require(size <= kMaxPrivateMemory, "the shader needs more than ", kMaxPrivateMemory,
          " bytes of private memory");
  auto* memory = new llvm::AllocaInst(llvm::ArrayType::get(b.getInt8Ty(), size), 0, nullptr,
                                      llvm::Align(alignment), name);
  llvm::BasicBlock& entry = b.GetInsertBlock()->getParent()->getEntryBlock();
  memory->insertInto(&entry, entry.begin());
  return memory;
}

llvm::GlobalVariable* createTable(llvm::Module& module, llvm::Constant* contents) {
  auto* table = new llvm::GlobalVariable(module, contents->getType(), /*isConstant=*/true,
                                         llvm::GlobalValue::PrivateLinkage, contents, "table");
  table->setAlignment(llvm::Align(sizeof(uint64_t)));
  table->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  return table;
}

Scalar clampIndex(Builder& b, Scalar index, uint32_t count) {
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(index))
    return b.getInt32(known->getLimitedValue(count - 1));
  return b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, b.CreateSExtOrTrunc(index, b.getInt32Ty()),
                                 b.getInt32(count - 1));
}

Scalar sparePage(Builder& b, bool isForWriting) {
  size_t offset =
      isForWriting ? offsetof(abi::DispatchGlobals, discardPage) : offsetof(abi::DispatchGlobals, zeroPage);
  Scalar field = ir::createOffset(b, ir::createOp(b, ir::Op::Globals), offset);
  return b.CreateIntToPtr(ir::createInvariantLoad(b, b.getInt64Ty(), field), b.getPtrTy());
}

Scalar addressOfBuffer(Builder& b, Scalar descriptor) {
  Scalar field = ir::createOffset(b, descriptor, offsetof(abi::BufferDescriptor, address));
  return ir::createInvariantLoad(b, b.getInt64Ty(), field, llvm::Align(8));
}

Scalar sizeOfBuffer(Builder& b, Scalar descriptor) {
  Scalar field = ir::createOffset(b, descriptor, offsetof(abi::BufferDescriptor, size));
  return ir::createInvariantLoad(b, b.getInt32Ty(), field);
}

Scalar addressOfStructure(Builder& b, Scalar descriptor) {
  Scalar field = ir::createOffset(b, descriptor, offsetof(abi::StructureDescriptor, address));
  return ir::createInvariantLoad(b, b.getInt64Ty(), field, llvm::Align(8));
}

Scalar loadFromWords(Builder& b, llvm::Type* type, Scalar offset, llvm::function_ref<Scalar(Scalar)> wordAt) {
  unsigned width = type->getScalarSizeInBits();
  Scalar bits = wordAt(offset);
  if (width == 64) {
    Scalar high = b.CreateShl(b.CreateZExt(wordAt(b.CreateAdd(offset, b.getInt32(4))), b.getInt64Ty()), 32);
    bits = b.CreateOr(high, b.CreateZExt(bits, b.getInt64Ty()));
  } else if (width < 32) {
    bits = b.CreateTrunc(b.CreateLShr(bits, b.CreateShl(b.CreateAnd(offset, 3), 3)), b.getIntNTy(width));
  }
  return b.CreateBitCast(bits, type);
}

llvm::SyncScope::ID workgroupScope(Builder& b) { return b.getContext().getOrInsertSyncScopeID("workgroup"); }

Scalar createBarrier(Builder& b, ir::Op op, std::optional<llvm::SyncScope::ID> wider) {
  if (wider) b.CreateFence(llvm::AtomicOrdering::AcquireRelease, *wider);
  Scalar barrier = ir::createOp(b, op);
  if (wider) b.CreateFence(llvm::AtomicOrdering::AcquireRelease, *wider);
  return barrier;
}

Leaves receiveTexel(Builder& b, llvm::Type* type, llvm::function_ref<void(Scalar)> call) {
  Scalar texel = allocate(b, 16, 4, "texel");
  call(texel);
  bool isInteger = type->isIntegerTy();
  Leaves leaves;
  for (unsigned i = 0; i < 4; ++i) {
    Scalar word =
        b.CreateLoad(isInteger ? b.getInt32Ty() : b.getFloatTy(), ir::createOffset(b, texel, 4 * i));
    leaves.push_back(isInteger ? b.CreateZExtOrTrunc(word, type) : b.CreateFPCast(word, type));
  }
  if (!type->isIntegerTy(64)) return leaves;
  // Such formats have one channel.
  return {b.CreateOr(leaves[0], b.CreateShl(leaves[1], 32)), b.getInt64(0), b.getInt64(0), leaves[3]};
}

Leaves wordsOfTexel(Builder& b, Leaves components, bool isSigned) {
  auto toWord = [&](Scalar x) {
    if (x->getType()->isIntegerTy()) return b.CreateIntCast(x, b.getInt32Ty(), isSigned);
    return b.CreateBitCast(b.CreateFPCast(x, b.getFloatTy()), b.getInt32Ty());
  };
  if (components[0]->getType()->isIntegerTy(64))
    components = {components[0], b.CreateLShr(components[0], 32)};
  Leaves words = mapLeaves(toWord, components);
  words.resize(4, b.getInt32(0));
  return words;
}

Scalar planeOf(Builder& b, Scalar layer, Scalar sample) {
  Scalar exists = b.CreateAnd(b.CreateICmpULT(layer, b.getInt32(abi::kMaxImageLayers)),
                              b.CreateICmpULT(sample, b.getInt32(abi::kSampleCount)));
  return b.CreateSelect(exists, b.CreateAdd(b.CreateMul(layer, b.getInt32(abi::kSampleCount)), sample),
                        b.getInt32(-1));
}

}  // namespace rl::frontend
