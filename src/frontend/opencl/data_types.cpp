#include "frontend/opencl/data_types.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace rl::opencl {
namespace {

using raylathe::DataType;
using Kind = DataType::Kind;

// Types can share their parts, and so describe a tree that is exponentially larger than the source.
constexpr int kMaxParts = 4096;

class TypeDescriber {
 public:
  DataType describe(const DIType* qualified) {
    const DIType* type = bareTypeOf(qualified);
    if (!type || type->isForwardDecl()) return {};
    DataType data{.size = std::min<uint64_t>(type->getSizeInBits() / 8, UINT32_MAX)};
    if (type->getTag() == dwarf::DW_TAG_pointer_type) return {Kind::Unsigned, data.size};
    if (--partsLeft_ < 0 || data.size == UINT32_MAX) return data;
    if (const auto* basic = dyn_cast<DIBasicType>(type); basic && data.size <= sizeof(uint64_t))
      data.kind = kindOf(*basic);
    else if (type->getTag() == dwarf::DW_TAG_array_type)
      return describeArray(cast<DICompositeType>(*type), data.size);
    else if (type->getTag() == dwarf::DW_TAG_structure_type)
      return describeStruct(cast<DICompositeType>(*type), data.size);
    return data;
  }

 private:
  static Kind kindOf(const DIBasicType& type) {
    if (type.getEncoding() == dwarf::DW_ATE_float) return Kind::Float;
    return type.getSignedness() == DIBasicType::Signedness::Signed ? Kind::Signed : Kind::Unsigned;
  }

  DataType describeArray(const DICompositeType& array, uint64_t size) {
    DataType data = describe(array.getBaseType());
    auto axes = to_vector(array.getElements());
    for (const DINode* axis : reverse(axes)) {
      auto* count = dyn_cast_if_present<ConstantInt*>(cast<DISubrange>(axis)->getCount());
      if (!count || count->getSExtValue() <= 0 || --partsLeft_ < 0) return {.size = size};
      auto length = uint32_t(count->getZExtValue()), stride = uint32_t(data.size);
      data = {Kind::Array, data.size * length, length, stride, {{.type = std::move(data)}}};
    }
    data.size = size;
    return data;
  }

  DataType describeStruct(const DICompositeType& structure, uint64_t size) {
    DataType data{Kind::Struct, size};
    for (const DINode* element : structure.getElements()) {
      const auto* member = dyn_cast<DIDerivedType>(element);
      if (!member || partsLeft_ < 0) return {.size = size};
      data.members.push_back(
          {member->getName().str(), member->getOffsetInBits() / 8, describe(member->getBaseType())});
    }
    return data;
  }

  int partsLeft_ = kMaxParts;
};

}  // namespace

const DIType* bareTypeOf(const DIType* type) {
  while (type && type->getTag() != dwarf::DW_TAG_pointer_type) {
    if (const auto* derived = dyn_cast<DIDerivedType>(type))
      type = derived->getBaseType();
    else if (type->getTag() == dwarf::DW_TAG_enumeration_type)
      type = cast<DICompositeType>(type)->getBaseType();
    else
      break;
  }
  return type;
}

DataType dataTypeOf(const DIType* type) { return TypeDescriber().describe(type); }

}  // namespace rl::opencl
