#include "frontend/spirv/debug_types.h"

namespace rl::spirv {
namespace {

namespace dwarf = llvm::dwarf;

std::string scalarName(const Type& type) {
  const bool isFloat = type.kind == Kind::Float;
  if (type.kind == Kind::Bool) return "bool";
  // GDB tells the format of a 16-bit float by this name.
  if (isFloat && type.size != 4) return type.size == 2 ? "_Float16" : "double";
  const std::string name = isFloat ? "float" : type.isSigned ? "int" : "uint";
  return type.size == 4 ? name : name + std::to_string(8 * type.size) + "_t";
}

std::string vectorName(const Type& type) {
  const Type& element = *type.element;
  std::string prefix = element.kind == Kind::Bool    ? "b"
                       : element.kind == Kind::Float ? "f"
                       : element.isSigned            ? "i"
                                                     : "u";
  if (element.size != 4) prefix += std::to_string(8 * element.size);
  return (prefix == "f" ? "" : prefix) + "vec" + std::to_string(type.count);
}

}  // namespace

llvm::DIType* DebugTypes::of(const Type& type) {
  if (auto found = described_.find(type.id); found != described_.end()) return found->second;
  llvm::DIType* described = type.size && type.size < kUnbounded ? describe(type) : nullptr;
  return described_[type.id] = described;
}

llvm::DIType* DebugTypes::describe(const Type& type) {
  const uint64_t bits = 8 * type.size;
  switch (type.kind) {
    case Kind::Bool:
      return builder_.createBasicType(scalarName(type), bits, dwarf::DW_ATE_boolean);
    case Kind::Int:
      return builder_.createBasicType(scalarName(type), bits,
                                      type.isSigned ? dwarf::DW_ATE_signed : dwarf::DW_ATE_unsigned);
    case Kind::Float:
      return builder_.createBasicType(scalarName(type), bits, dwarf::DW_ATE_float);
    case Kind::Pointer:
      return type.storage == spv::StorageClass::PhysicalStorageBuffer
                 ? builder_.createPointerType(nullptr, bits)
                 : nullptr;
    case Kind::Vector:
      return describeRecord(type, vectorName(type));
    case Kind::Struct:
      return describeRecord(type, std::string(binary_.name(type.id)));
    case Kind::Matrix:
    case Kind::Array: {
      llvm::DIType* element = of(*type.element);
      if (!element) return nullptr;
      return builder_.createArrayType(bits, 0, element,
                                      builder_.getOrCreateArray(builder_.getOrCreateSubrange(0, type.count)));
    }
    default:
      return nullptr;
  }
}

// A vector is a structure, so that `v.x` works.
llvm::DIType* DebugTypes::describeRecord(const Type& type, const std::string& name) {
  llvm::SmallVector<llvm::Metadata*> members;
  for (uint32_t index = 0; index < type.count; ++index) {
    const Part part = type.part(index);
    std::string member(type.kind == Kind::Vector && index < 4 ? std::string_view("xyzw").substr(index, 1)
                                                              : binary_.memberName(type.id, index));
    if (llvm::DIType* described = of(*part.type))
      members.push_back(builder_.createMemberType(
          nullptr, member.empty() ? "_" + std::to_string(index) : member, nullptr, 0, 8 * part.type->size, 0,
          8 * part.offset, llvm::DINode::FlagZero, described));
  }
  return builder_.createStructType(nullptr, name, nullptr, 0, 8 * type.size, 0, llvm::DINode::FlagZero,
                                   nullptr, builder_.getOrCreateArray(members));
}

}  // namespace rl::spirv
