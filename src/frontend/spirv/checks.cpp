#include "frontend/spirv/checks.h"

#include "ir/checks.h"

namespace rl::spirv {
namespace {

// Types can describe a tree that is exponentially larger than the module.
constexpr size_t kMostFields = 1024;
constexpr size_t kMostNameLength = 256;

const Type* innermostOf(const Type* type) {
  return type->isComposite() && type->kind != Kind::Struct ? innermostOf(type->element) : type;
}

char kindOf(const Type& scalar) {
  if (scalar.kind == Kind::Float) return 'f';
  return scalar.kind == Kind::Bool ? 'b' : scalar.isSigned ? 'i' : 'u';
}

void collectFields(Translator& t, const Type& type, std::string name, uint64_t offset,
                   std::vector<ir::PayloadField>& fields) {
  t.spend(1);
  name.resize(std::min(name.size(), kMostNameLength));
  if (!type.size) return;
  if (const Type& scalar = *innermostOf(&type); scalar.kind != Kind::Struct) {
    std::erase_if(name, [](char letter) { return llvm::is_contained({' ', ';', '\0'}, letter); });
    fields.push_back({name, kindOf(scalar), uint32_t(8 * scalar.size), uint32_t(type.size / scalar.size),
                      uint32_t(offset)});
    return;
  }
  for (uint32_t index = 0; index < type.count && fields.size() <= kMostFields; ++index) {
    const Part part = type.part(index);
    std::string inner = name + "[" + std::to_string(index) + "]";
    if (type.kind == Kind::Struct) {
      inner = t.binary.memberName(type.id, index);
      if (!inner.empty() && !name.empty()) inner.insert(0, name + ".");
    }
    collectFields(t, *part.type, inner, offset + part.offset, fields);
  }
}

}  // namespace

// Programs declare an array of one element in a buffer where they mean one of any length.
void noteIndex(Translator& t, Pointer& whole, Scalar index) {
  const uint32_t count = whole.pointee->count;
  const bool isInBuffer = whole.space == Space::Buffer || whole.space == Space::Physical;
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
  if ((known && known->getValue().ult(count)) || count <= isInBuffer || !t.wantsChecks()) return;
  whole.indices.push_back({index, count});
}

Scalar checkIndices(Translator& t, const Pointer& pointer) {
  Scalar areInside = nullptr;
  for (auto [index, count] : pointer.indices) {
    Scalar isInside = ir::createIndexCheck(t.b, index, count, pointer.space == Space::Buffer);
    areInside = areInside ? t.b.CreateAnd(areInside, isInside) : isInside;
  }
  return areInside;
}

Scalar checkComponent(Translator& t, Scalar index, uint32_t count) {
  return t.wantsChecks() ? ir::createIndexCheck(t.b, index, count) : nullptr;
}

void markUnwritten(Translator& t, const Pointer& variable, std::string_view name) {
  if (!t.wantsChecks()) return;
  auto* marker = llvm::cast<llvm::CallInst>(t.op(ir::Op::CheckUnwritten, variable.base));
  marker->addFnAttr(llvm::Attribute::get(marker->getContext(), ir::kPayloadType,
                                         describePayload(t, *variable.pointee, name)));
}

bool isOutgoingStructure(Translator& t, const Type& type) {
  if (type.kind != Kind::Struct || type.hasQuery || !t.wantsChecks()) return false;
  t.spend(t.variables.size());
  return llvm::any_of(llvm::make_second_range(t.variables), [&](const Instruction* declaration) {
    using enum spv::StorageClass;
    return llvm::is_contained({RayPayloadKHR, CallableDataKHR}, spv::StorageClass(declaration->word(3))) &&
           lookUp(t.types, declaration->word(1), "a type").pointee == type.id;
  });
}

std::string describePayload(Translator& t, const Type& type, std::string_view name) {
  if (!t.wantsPayloadTypes()) return "";
  std::vector<ir::PayloadField> fields;
  collectFields(t, type, std::string(name), 0, fields);
  return fields.size() <= kMostFields ? ir::encodeFields(fields) : "";
}

}  // namespace rl::spirv
