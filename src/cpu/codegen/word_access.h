#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

namespace rl::cpu {

// An address as a constant offset from another.
struct SplitAddress {
  llvm::Value* base;
  int64_t offset = 0;
};

inline SplitAddress splitAddress(llvm::Instruction& access) {
  SplitAddress address;
  address.base = llvm::GetPointerBaseWithConstantOffset(llvm::getLoadStorePointerOperand(&access),
                                                        address.offset, access.getDataLayout());
  return address;
}

// How many words a plain load or store moves; 0 if it cannot be merged with its neighbours.
inline unsigned wordsOf(llvm::Instruction& access) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) || access.isVolatile() || access.isAtomic())
    return 0;
  llvm::Type* type = llvm::getLoadStoreType(&access);
  if (!type->isIntOrPtrTy() && !type->isFloatingPointTy()) return 0;
  uint64_t bits = access.getDataLayout().getTypeSizeInBits(type);
  return (bits == 32 || bits == 64) && splitAddress(access).offset % 4 == 0 ? bits / 32 : 0;
}

}  // namespace rl::cpu
