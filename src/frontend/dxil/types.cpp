#include "frontend/dxil/types.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include "frontend/common/reals.h"
#include "ir/interface.h"

namespace rl::dxil {
namespace {

// Of a value, counted at every depth.
constexpr unsigned kMaxParts = 1024;
constexpr unsigned kMaxNesting = 64;

bool isScalar(const llvm::Type* type) {
  if (type->isIntegerTy()) return llvm::is_contained({1u, 8u, 16u, 32u, 64u}, type->getIntegerBitWidth());
  return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy();
}

void requireSize(bool fits) { require(fits, "a variable has more than ", kMaxPrivateMemory, " bytes"); }

llvm::Constant* scalarOf(const llvm::Constant* constant, llvm::Type* type) {
  if (llvm::isa_and_nonnull<llvm::UndefValue>(constant)) return llvm::Constant::getNullValue(type);
  if (!llvm::isa_and_nonnull<llvm::ConstantInt, llvm::ConstantFP>(constant))
    refuse("a number that is a constant expression");
  return const_cast<llvm::Constant*>(constant);
}

uint64_t partsIn(const llvm::Type* type) {
  return type->isStructTy() ? type->getStructNumElements() : lengthOf(*type);
}

llvm::Type* partOf(const llvm::Type* type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

void collect(llvm::Type* type, LeafTypes& leaves, unsigned& parts) {
  require(++parts <= kMaxParts, "a value has more than ", kMaxParts, " parts");
  if (isScalar(type)) return leaves.push_back(type);
  if (!type->isAggregateType() && !llvm::isa<llvm::FixedVectorType>(type))
    refuse("a value of type ", nameOf(*type));
  for (unsigned index = 0; index < partsIn(type); ++index) collect(partOf(type, index), leaves, parts);
}

void collect(const llvm::Constant* constant, llvm::Type* type, Leaves& leaves) {
  if (isScalar(type)) return leaves.push_back(scalarOf(constant, type));
  for (unsigned index = 0; index < partsIn(type); ++index)
    collect(constant ? constant->getAggregateElement(index) : nullptr, partOf(type, index), leaves);
}

}  // namespace

LeafTypes leafTypesOf(llvm::Type* type) {
  LeafTypes leaves;
  unsigned parts = 0;
  collect(type, leaves, parts);
  return leaves;
}

size_t firstLeafOf(llvm::Type* whole, llvm::ArrayRef<unsigned> path) {
  size_t first = 0;
  for (unsigned step : path) {
    for (unsigned index = 0; index < step; ++index) first += leafTypesOf(partOf(whole, index)).size();
    whole = partOf(whole, step);
  }
  return first;
}

LeafTypes typesOf(const Leaves& leaves) {
  return llvm::map_to_vector<5>(leaves, [](Scalar leaf) { return leaf->getType(); });
}

Leaves zeroOf(llvm::Type* type) {
  return llvm::map_to_vector<4>(
      leafTypesOf(type), [](llvm::Type* leaf) -> Scalar { return llvm::Constant::getNullValue(leaf); });
}

Leaves leavesOf(const llvm::Constant& constant) {
  Leaves leaves;
  leaves.reserve(leafTypesOf(constant.getType()).size());
  collect(&constant, constant.getType(), leaves);
  return leaves;
}

// A structure without a name could take very long to print.
std::string nameOf(const llvm::Type& type) {
  if (const auto* structure = llvm::dyn_cast<llvm::StructType>(&type))
    return structure->hasName() ? structure->getName().str() : "structure";
  if (type.isArrayTy()) return "array";
  if (type.isFunctionTy() || type.isTargetExtTy()) return "opaque";
  std::string name;
  llvm::raw_string_ostream(name) << type;
  return name;
}

uint64_t lengthOf(const llvm::Type& type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type)) return vector->getNumElements();
  return type.isArrayTy() ? type.getArrayNumElements() : 0;
}

llvm::Type* MemoryLayout::stored(llvm::Type* type, unsigned depth) {
  if (llvm::Type* known = types_.lookup(type)) return known;
  require(depth < kMaxNesting, "types nest more than ", kMaxNesting, " deep");
  llvm::Type* converted = convert(type, depth + 1);
  requireSize(target_.getTypeAllocSize(converted) <= kMaxPrivateMemory);
  return types_[type] = converted;
}

Scalar MemoryLayout::toStored(Builder& b, Scalar x) {
  llvm::Type* type = stored(x->getType());
  return type == x->getType() ? x : b.CreateZExt(bitsOf(b, x), type);
}

Scalar MemoryLayout::fromStored(Builder& b, Scalar read, llvm::Type* type) {
  if (read->getType() == type) return read;
  return type->isIntegerTy(1) ? b.CreateIsNotNull(read)
                              : b.CreateBitCast(b.CreateTrunc(read, b.getInt16Ty()), type);
}

llvm::SmallVector<uint64_t> MemoryLayout::offsetsOf(llvm::Type* type) {
  if (isScalar(type)) return {0};
  auto* structure = llvm::dyn_cast<llvm::StructType>(type);
  llvm::SmallVector<uint64_t> offsets;
  for (unsigned index = 0; index < partsIn(type); ++index) {
    uint64_t start = structure ? offsetOf(structure, index) : index * sizeOf(partOf(type, index));
    for (uint64_t offset : offsetsOf(partOf(type, index))) offsets.push_back(start + offset);
  }
  return offsets;
}

llvm::Type* MemoryLayout::convert(llvm::Type* type, unsigned depth) {
  if (isScalar(type)) {
    unsigned width = type->getScalarSizeInBits();
    return width == 1 || (width == 16 && !hasNative16Bits_) ? llvm::Type::getInt32Ty(type->getContext())
                                                            : type;
  }
  if (llvm::isa<llvm::ArrayType, llvm::FixedVectorType>(type)) {
    requireSize(lengthOf(*type) <= kMaxPrivateMemory);
    return llvm::ArrayType::get(stored(type->getContainedType(0), depth), lengthOf(*type));
  }
  if (!type->isStructTy()) refuse("memory of type ", nameOf(*type));
  return llvm::StructType::get(
      type->getContext(),
      llvm::map_to_vector(type->subtypes(), [&](llvm::Type* part) { return stored(part, depth); }));
}

llvm::Constant* MemoryLayout::stored(const llvm::Constant& constant) {
  llvm::Type* type = stored(constant.getType());
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return llvm::Constant::getNullValue(type);
  if (!type->isAggregateType() || llvm::isa<llvm::ConstantExpr>(constant)) {
    llvm::IRBuilder<> folder(type->getContext());
    return llvm::cast<llvm::Constant>(toStored(folder, scalarOf(&constant, type)));
  }
  if (llvm::Constant* known = constants_.lookup(&constant)) return known;
  llvm::SmallVector<llvm::Constant*> parts;
  while (const llvm::Constant* part = constant.getAggregateElement(parts.size()))
    parts.push_back(stored(*part));
  auto* array = llvm::dyn_cast<llvm::ArrayType>(type);
  return constants_[&constant] = array ? llvm::ConstantArray::get(array, parts)
                                       : llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), parts);
}

}  // namespace rl::dxil
