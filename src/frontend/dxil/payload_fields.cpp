#include "frontend/dxil/payload_fields.h"

#include <llvm/IR/Instructions.h>

#include "ir/checks.h"

namespace rl::dxil {
namespace {

constexpr size_t kMostParts = 1024;

class FieldCollector {
 public:
  explicit FieldCollector(MemoryLayout& layout) : layout_(layout) {}

  // `type` is as it is stored. Returns false if it has too many parts.
  bool add(llvm::Type* type, uint64_t offset) {
    if (++parts_ > kMostParts) return false;
    llvm::Type* inner = type;
    while (inner->isArrayTy()) inner = inner->getArrayElementType();
    if (!inner->isStructTy()) {
      fields_.push_back({"", inner->isFloatingPointTy() ? 'f' : 'u', inner->getScalarSizeInBits(),
                         uint32_t(layout_.sizeOf(type) / layout_.sizeOf(inner)), uint32_t(offset)});
      return true;
    }
    auto* structure = llvm::dyn_cast<llvm::StructType>(type);
    for (unsigned index = 0; index < (structure ? structure->getNumElements() : lengthOf(*type)); ++index) {
      llvm::Type* part = type->getContainedType(structure ? index : 0);
      if (!add(part,
               offset + (structure ? layout_.offsetOf(structure, index) : index * layout_.sizeOf(part))))
        return false;
    }
    return true;
  }

  std::string encode() const { return ir::encodeFields(fields_); }

 private:
  MemoryLayout& layout_;
  std::vector<ir::PayloadField> fields_;
  size_t parts_ = 0;
};

std::string describe(MemoryLayout& layout, llvm::Type* type) {
  FieldCollector fields(layout);
  return fields.add(layout.stored(type), 0) ? fields.encode() : "";
}

}  // namespace

std::string describePayload(MemoryLayout& layout, const llvm::Value& pointer) {
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&pointer);
  return variable ? describe(layout, variable->getAllocatedType()) : "";
}

std::string describeIncomingPayload(MemoryLayout& layout, const llvm::Value& parameter, uint64_t size) {
  for (const llvm::User* user : parameter.users()) {
    const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    llvm::Type* type = step ? step->getSourceElementType() : nullptr;
    if (type && type->isStructTy() && layout.sizeOf(type) == size) return describe(layout, type);
  }
  return "";
}

}  // namespace rl::dxil
