// The types that DXIL allows in values and in memory.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DataLayout.h>

#include "frontend/common/failure.h"
#include "frontend/common/scalars.h"

namespace rl::dxil {

using namespace frontend;

using LeafTypes = llvm::SmallVector<llvm::Type*, 5>;

// Refuses a type that is large, or that holds anything but numbers.
LeafTypes leafTypesOf(llvm::Type* type);
LeafTypes typesOf(const Leaves& leaves);
Leaves zeroOf(llvm::Type* type);
// Where the leaves of a part start among those of the whole.
size_t firstLeafOf(llvm::Type* whole, llvm::ArrayRef<unsigned> path);
// What is undefined becomes zero.
Leaves leavesOf(const llvm::Constant& constant);

std::string nameOf(const llvm::Type& type);

// In memory, a vector is an array, and a Boolean or a number of minimum precision is a word, so that a
// payload has the size that the metadata states. Pointers and handles cannot be there.
class MemoryLayout {
 public:
  MemoryLayout(const llvm::DataLayout& target, bool hasNative16Bits)
      : target_(target), hasNative16Bits_(hasNative16Bits) {}

  llvm::Type* stored(llvm::Type* type, unsigned depth = 0);
  llvm::Constant* stored(const llvm::Constant& constant);

  Scalar toStored(Builder& b, Scalar x);
  static Scalar fromStored(Builder& b, Scalar read, llvm::Type* type);

  uint64_t sizeOf(llvm::Type* type) { return target_.getTypeAllocSize(stored(type)); }
  uint64_t alignmentOf(llvm::Type* type) { return target_.getABITypeAlign(stored(type)).value(); }
  uint64_t offsetOf(llvm::StructType* type, unsigned member) {
    return target_.getStructLayout(llvm::cast<llvm::StructType>(stored(type)))->getElementOffset(member);
  }
  // Of each leaf.
  llvm::SmallVector<uint64_t> offsetsOf(llvm::Type* type);

 private:
  llvm::Type* convert(llvm::Type* type, unsigned depth);

  const llvm::DataLayout& target_;
  bool hasNative16Bits_;
  llvm::DenseMap<llvm::Type*, llvm::Type*> types_;
  llvm::DenseMap<const llvm::Constant*, llvm::Constant*> constants_;
};

// Of an array or a vector; 0 for another type.
uint64_t lengthOf(const llvm::Type& type);

}  // namespace rl::dxil
