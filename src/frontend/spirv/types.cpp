#include "frontend/spirv/types.h"

#include "frontend/spirv/translator.h"
#include "support/align.h"

namespace rl::spirv {
namespace {

uint64_t saturate(uint64_t number) { return std::min(number, kUnbounded); }

Type leafType(Kind kind, llvm::ArrayRef<llvm::Type*> leaves, uint64_t leafSize) {
  return {.kind = kind,
          .leaves = llvm::SmallVector<llvm::Type*, 4>(leaves),
          .scalarCount = leaves.size(),
          .size = leafSize * leaves.size(),
          .alignment = leafSize};
}

// Adds `count` parts to the natural layout of `whole`.
void append(Translator& t, Type& whole, const Type& part, uint64_t count) {
  require(part.kind != Kind::Void, "a composite cannot hold %", part.id);
  require(part.depth < kMaxTypeDepth, "types nest more than ", kMaxTypeDepth, " deep");
  whole.depth = std::max(whole.depth, part.depth + 1);
  whole.hasQuery |= part.hasQuery;
  whole.alignment = std::max(whole.alignment, part.alignment);
  whole.size = saturate(alignUp(whole.size, part.alignment) + part.size * count);
  whole.scalarCount = saturate(whole.scalarCount + part.scalarCount * count);
  if (whole.isLarge()) whole.leaves = {t.b.getPtrTy()};
  while (!whole.isLarge() && whole.leaves.size() < whole.scalarCount) whole.leaves.append(part.leaves);
}

Type sequenceType(Translator& t, Kind kind, uint32_t count) {
  Type type{.kind = kind, .element = &t.type(2), .count = count};
  append(t, type, *type.element, count ? count : kUnbounded);
  return type;
}

Type intType(Translator& t) {
  uint32_t bits = t.word(2);
  require(bits == 8 || bits == 16 || bits == 32 || bits == 64, "an integer cannot have ", bits, " bits");
  Type type = leafType(Kind::Int, t.b.getIntNTy(bits), bits / 8);
  type.isSigned = t.word(3);
  return type;
}

Type floatType(Translator& t) {
  uint32_t bits = t.word(2);
  require(bits == 16 || bits == 32 || bits == 64, "a float cannot have ", bits, " bits");
  llvm::Type* leaf = bits == 16 ? t.b.getHalfTy() : bits == 32 ? t.b.getFloatTy() : t.b.getDoubleTy();
  return leafType(Kind::Float, leaf, bits / 8);
}

Type vectorOrMatrixType(Translator& t, Kind kind) {
  const Type& element = t.type(2);
  if (kind == Kind::Vector)
    require(element.kind >= Kind::Bool && element.kind <= Kind::Float, "components must be scalars");
  else
    require(element.kind == Kind::Vector && element.element->kind == Kind::Float,
            "columns must be vectors of floats");
  require(t.word(3) >= 2 && t.word(3) <= 4, "the count must be 2, 3 or 4");
  return sequenceType(t, kind, t.word(3));
}

Type arrayType(Translator& t) {
  uint64_t length = t.constant(3);
  require(length > 0 && length <= UINT32_MAX, "an array cannot have ", length, " elements");
  return sequenceType(t, Kind::Array, length);
}

Part decoratedPart(const Binary& binary, Id id, uint32_t member, Part part) {
  part.offset = binary.decoration(id, spv::Decoration::Offset, member).value_or(part.offset);
  part.qualifiers = qualifiersOf(binary, id, member);
  part.layout.isExplicit = true;
  if (const Type& matrix = part.type->withoutArrays(); matrix.kind == Kind::Matrix) {
    part.layout.isRowMajor = binary.decoration(id, spv::Decoration::RowMajor, member).has_value();
    uint32_t packed = part.layout.isRowMajor ? matrix.count * matrix.alignment : matrix.element->size;
    part.layout.matrixStride = binary.decoration(id, spv::Decoration::MatrixStride, member).value_or(packed);
  }
  return part;
}

Type structType(Translator& t) {
  Type type{.kind = Kind::Struct};
  for (unsigned word = 2; word < t.size(); ++word) {
    const Type& member = t.type(word);
    Part natural{&member, alignUp(type.size, member.alignment), type.scalarCount};
    Part decorated = decoratedPart(t.binary, t.word(1), type.count++, natural);
    type.members.push_back({natural, decorated});
    type.decoratedSize =
        std::max(type.decoratedSize, saturate(decorated.offset + member.extent(decorated.layout)));
    append(t, type, member, 1);
  }
  type.size = alignUp(type.size, type.alignment);
  return type;
}

// As a value, a pointer is a device address, or else a descriptor and an offset.
Type pointerType(Translator& t) {
  auto storage = spv::StorageClass(t.word(2));
  Type type = storage == spv::StorageClass::PhysicalStorageBuffer
                  ? leafType(Kind::Pointer, t.b.getInt64Ty(), 8)
                  : leafType(Kind::Pointer, {t.b.getPtrTy(), t.b.getInt32Ty()}, 8);
  type.storage = storage;
  if (t.opcode() == Op::OpTypePointer) type.pointee = t.word(3);
  return type;
}

Type imageType(Translator& t) {
  Type type = leafType(Kind::Image, t.b.getPtrTy(), 8);
  type.element = &t.type(2);
  bool isStorage = t.word(7) == 2 && spv::Dim(t.word(3)) != spv::Dim::SubpassData;
  type.image = {spv::Dim(t.word(3)), t.word(5) != 0, isStorage, spv::ImageFormat(t.word(8)), t.word(6) != 0};
  if (t.word(6) && isStorage) refuse("a multisampled storage image");
  return type;
}

Type sampledImageType(Translator& t) {
  Type type = leafType(Kind::SampledImage, {t.b.getPtrTy(), t.b.getPtrTy()}, 8);
  type.element = &t.type(2);
  require(type.element->kind == Kind::Image, "%", t.word(2), " is not an image type");
  type.image = type.element->image;
  return type;
}

std::optional<Type> declaredType(Translator& t) {
  switch (t.opcode()) {
    case Op::OpTypeVoid:
    case Op::OpTypeFunction:
      return Type{};
    case Op::OpTypeBool:
      return leafType(Kind::Bool, t.b.getInt1Ty(), 4);
    case Op::OpTypeInt:
      return intType(t);
    case Op::OpTypeFloat:
      return floatType(t);
    case Op::OpTypeVector:
      return vectorOrMatrixType(t, Kind::Vector);
    case Op::OpTypeMatrix:
      return vectorOrMatrixType(t, Kind::Matrix);
    case Op::OpTypeArray:
      return arrayType(t);
    case Op::OpTypeRuntimeArray:
      return sequenceType(t, Kind::Array, 0);
    case Op::OpTypeStruct:
      return structType(t);
    case Op::OpTypeForwardPointer:
    case Op::OpTypePointer:
      return pointerType(t);
    case Op::OpTypeImage:
      return imageType(t);
    case Op::OpTypeSampler:
      return leafType(Kind::Sampler, t.b.getPtrTy(), 8);
    case Op::OpTypeSampledImage:
      return sampledImageType(t);
    case Op::OpTypeAccelerationStructureKHR:
      return leafType(Kind::AccelerationStructure, t.b.getInt64Ty(), 8);
    case Op::OpTypeRayQueryKHR:
      return leafType(Kind::RayQuery, t.b.getInt32Ty(), 4);
    default:
      return std::nullopt;
  }
}

}  // namespace

unsigned qualifiersOf(const Binary& binary, Id id, uint32_t member) {
  auto when = [&](spv::Decoration decoration, Qualifier qualifier) {
    return binary.decoration(id, decoration, member) ? qualifier : 0u;
  };
  return when(spv::Decoration::NonWritable, kReadOnly) | when(spv::Decoration::Coherent, kVolatile) |
         when(spv::Decoration::Volatile, kVolatile) | when(spv::Decoration::Aliased, kAliased) |
         when(spv::Decoration::Restrict, kRestrict);
}

bool Type::matches(const Type& other) const {
  return leaves == other.leaves && scalarCount == other.scalarCount && (!isLarge() || size == other.size);
}

bool Type::hasLeaves(llvm::ArrayRef<llvm::Value*> values) const {
  return !isLarge() && llvm::equal(llvm::map_range(values, std::mem_fn(&llvm::Value::getType)), leaves);
}

uint64_t Type::stride(Layout layout) const {
  if (kind == Kind::Array) return layout.isExplicit && arrayStride ? arrayStride : element->size;
  if (!layout.matrixStride) return element->size;
  bool isContiguous = (kind == Kind::Matrix) == layout.isRowMajor;
  return isContiguous ? alignment : layout.matrixStride;
}

Part Type::part(uint64_t index, Layout layout) const {
  require(isComposite(), "type %", id, " has no parts to index");
  if (kind != Kind::Struct) return {element, index * stride(layout), index * element->scalarCount, layout};
  require(index < count, "type %", id, " has no member ", index);
  return layout.isExplicit ? members[index].decorated : members[index].natural;
}

uint64_t Type::extent(Layout layout) const {
  if (kind == Kind::Struct && layout.isExplicit) return decoratedSize;
  if (kind == Kind::Struct || !isComposite()) return size;
  return count ? saturate(saturate((count - 1) * stride(layout)) + element->extent(layout)) : 0;
}

bool translateType(Translator& t) {
  std::optional<Type> type = declaredType(t);
  if (!type) return false;
  type->id = t.word(1);
  type->hasQuery |= type->kind == Kind::RayQuery;
  type->arrayStride = t.binary.decoration(type->id, spv::Decoration::ArrayStride).value_or(0);
  auto [entry, isNew] = t.types.try_emplace(type->id, *type);
  if (isNew) return true;
  Type& forward = entry->second;
  require(forward.kind == Kind::Pointer && type->kind == Kind::Pointer && forward.storage == type->storage,
          "%", type->id, " does not match its OpTypeForwardPointer");
  if (type->pointee) forward.pointee = type->pointee;
  return true;
}

}  // namespace rl::spirv
