#include "frontend/dxil/reflection.h"

#include "frontend/dxil/root_binder.h"

using namespace llvm;

namespace rl::dxil {
namespace {

using raylathe::DataType;
using Kind = raylathe::Parameter::Kind;

constexpr uint32_t kRow = 16;  // of a constant buffer
// Past these, a buffer is just bytes.
constexpr uint32_t kMaxParts = 4096, kMaxDepth = 32, kMaxSize = 1 << 24;

enum FieldTag : uint32_t { kOffsetTag = 3, kNameTag = 6, kComponentTag = 7 };

struct Field {
  std::string name;
  std::optional<uint32_t> offset;  // in a constant buffer
  bool isSigned = false;
};

std::optional<uint32_t> numberIn(const llvm::Metadata* operand) {
  const auto* number = mdconst::dyn_extract_or_null<ConstantInt>(operand);
  return number ? std::optional(uint32_t(number->getLimitedValue(UINT32_MAX))) : std::nullopt;
}

bool isSigned(Component component) {
  return is_contained({Component::I16, Component::I32, Component::I64}, component);
}

// A list of tags, each followed by its value.
Field fieldIn(const llvm::Metadata* operand) {
  Field field;
  const auto* list = dyn_cast_or_null<MDNode>(operand);
  for (unsigned i = 0; list && i + 1 < list->getNumOperands(); i += 2) {
    std::optional<uint32_t> tag = numberIn(list->getOperand(i));
    const llvm::Metadata* value = list->getOperand(i + 1);
    if (tag == kOffsetTag) field.offset = numberIn(value);
    if (tag == kComponentTag) field.isSigned = isSigned(Component(numberIn(value).value_or(0)));
    if (const auto* name = dyn_cast_or_null<MDString>(value); name && tag == kNameTag)
      field.name = name->getString();
  }
  return field;
}

// For each structure, its size and then its fields.
using Annotations = DenseMap<const Type*, const MDNode*>;

Annotations annotationsOf(const Module& module) {
  Annotations annotations;
  const NamedMDNode* lists = module.getNamedMetadata("dx.typeAnnotations");
  if (!lists) return annotations;
  for (const MDNode* list : lists->operands())
    for (unsigned i = 1; i + 1 < list->getNumOperands(); i += 2)
      if (const auto* example = mdconst::dyn_extract_or_null<UndefValue>(list->getOperand(i)))
        annotations[example->getType()] = dyn_cast_or_null<MDNode>(list->getOperand(i + 1));
  return annotations;
}

DataType arrayOf(DataType element, uint32_t count, uint32_t stride) {
  uint64_t size = count ? uint64_t{count - 1} * stride + element.size : 0;
  return {DataType::Kind::Array, size, count, stride, {{.type = std::move(element)}}};
}

uint32_t alignmentOf(const DataType& type) {
  uint32_t alignment = type.members.empty() ? std::max<uint64_t>(type.size, 1) : 1;
  for (const raylathe::DataMember& member : type.members)
    alignment = std::max(alignment, alignmentOf(member.type));
  return alignment;
}

// Structured buffers are packed as in C, with vectors aligned like their elements. In a constant buffer,
// arrays, their elements and structures start a row, and no vector crosses into the next.
class Layout {
 public:
  Layout(const Annotations& annotations, bool isInRows, bool hasNative16Bits)
      : annotations_(annotations), isInRows_(isInRows), smallest_(hasNative16Bits ? 2 : 4) {}

  std::optional<DataType> of(Type* type, bool isSigned, uint32_t depth = 0) {
    if (++parts_ > kMaxParts || depth > kMaxDepth) return std::nullopt;
    if (auto* structure = dyn_cast<StructType>(type)) return ofStructure(*structure, isSigned, depth + 1);
    if (type->isIntegerTy() || type->isFloatingPointTy()) return ofNumber(*type, isSigned);
    if (!isa<ArrayType, FixedVectorType>(type)) return std::nullopt;
    uint64_t count =
        type->isArrayTy() ? type->getArrayNumElements() : cast<FixedVectorType>(type)->getNumElements();
    std::optional<DataType> element = of(type->getContainedType(0), isSigned, depth + 1);
    if (!element || count == 0 || count > kMaxSize || count * element->size > kMaxSize) return std::nullopt;
    uint32_t stride = alignTo(element->size, isInRows_ && type->isArrayTy() ? kRow : 1);
    return arrayOf(std::move(*element), count, stride);
  }

 private:
  std::optional<DataType> ofNumber(const Type& type, bool isSigned) const {
    uint64_t size = type.isIntegerTy(1) ? sizeof(uint32_t) : type.getPrimitiveSizeInBits() / 8;
    if (!is_contained({2u, 4u, 8u}, size)) return std::nullopt;
    DataType::Kind integer = isSigned ? DataType::Kind::Signed : DataType::Kind::Unsigned;
    return DataType{type.isIntegerTy() ? integer : DataType::Kind::Float, std::max(size, smallest_)};
  }

  uint64_t nextOffset(uint64_t end, const Type& type, const DataType& member) const {
    uint64_t offset = alignTo(end, alignmentOf(member));
    bool startsRow = isInRows_ && (type.isAggregateType() || offset % kRow + member.size > kRow);
    return startsRow ? alignTo(offset, kRow) : offset;
  }

  std::optional<DataType> ofStructure(StructType& type, bool isSigned, uint32_t depth) {
    if (type.hasName() && type.getName().starts_with("class.matrix.") && type.getNumElements() == 1)
      return of(type.getElementType(0), isSigned, depth);
    const MDNode* fields = annotations_.lookup(&type);
    DataType layout{DataType::Kind::Struct};
    for (auto [index, element] : enumerate(type.elements())) {
      Field field =
          fields && index + 1 < fields->getNumOperands() ? fieldIn(fields->getOperand(index + 1)) : Field();
      std::optional<DataType> member = of(element, field.isSigned, depth);
      if (!member) return std::nullopt;
      uint64_t offset =
          isInRows_ && field.offset ? *field.offset : nextOffset(layout.size, *element, *member);
      layout.size = std::max(layout.size, offset + member->size);
      layout.members.push_back({field.name, offset, std::move(*member)});
    }
    if (!isInRows_) layout.size = alignTo(layout.size, alignmentOf(layout));
    return layout.size <= kMaxSize ? std::optional(layout) : std::nullopt;
  }

  const Annotations& annotations_;
  bool isInRows_;
  uint64_t smallest_;
  uint32_t parts_ = 0;
};

// The class of a structured buffer has one field, its element, and a name like "class.StructuredBuffer<int>".
std::optional<DataType> elementOf(StructType& buffer, Layout& layout) {
  if (buffer.getNumElements() != 1) return std::nullopt;
  StringRef argument = buffer.hasName() ? buffer.getName().split('<').second : "";
  if (!argument.consume_front("vector<")) argument.consume_front("matrix<");
  argument = argument.take_until([](char letter) { return letter == ',' || letter == '>'; });
  bool isSigned = is_contained({"int", "short", "long long", "int16_t", "int64_t"}, argument);
  return layout.of(buffer.getElementType(0), isSigned);
}

// Empty if the types do not agree with the size that the resource states.
std::optional<DataType> contentsOf(const DeclaredResource& resource, const Annotations& annotations,
                                   bool hasNative16Bits) {
  const Declaration& declaration = resource.declaration;
  Type* type = resource.symbol.type;
  while (type && type->isArrayTy()) type = type->getArrayElementType();
  auto* structure = dyn_cast_or_null<StructType>(type);
  if (!structure) return std::nullopt;
  bool isInRows = declaration.shape == Shape::ConstantBuffer || declaration.shape == Shape::TextureBuffer;
  Layout layout(annotations, isInRows, hasNative16Bits);
  if (isInRows) {
    std::optional<DataType> contents = layout.of(structure, false);
    return contents && alignTo(contents->size, kRow) == alignTo(declaration.stride, kRow) ? contents
                                                                                          : std::nullopt;
  }
  if (declaration.shape != Shape::StructuredBuffer) return std::nullopt;
  std::optional<DataType> element = elementOf(*structure, layout);
  if (!element || element->size != declaration.stride) return std::nullopt;
  return arrayOf(std::move(*element), 0, declaration.stride);
}

// Normalised numbers are floats to a shader, and so they are in a buffer that is given without a format.
DataType texelOf(const Declaration& resource) {
  using enum Component;
  Component component = resource.component;
  bool isInteger = component > Invalid && component <= U64;
  DataType number{isSigned(component) ? DataType::Kind::Signed
                  : isInteger         ? DataType::Kind::Unsigned
                                      : DataType::Kind::Float,
                  is_contained({I16, U16, F16}, component)   ? 2u
                  : is_contained({I64, U64, F64}, component) ? 8u
                                                             : 4u};
  uint32_t count = std::clamp<uint32_t>(resource.componentCount, 1, 4);
  return count == 1 ? number : arrayOf(number, count, number.size);
}

// Atomics need an image of one channel, or of two for 64 bits.
raylathe::Format usualFormatOf(const Declaration& texture) {
  using enum Component;
  using enum raylathe::Format;
  if (is_contained({UnormF16, UnormF32}, texture.component)) return Rgba8;
  if (is_contained({SnormF16, SnormF32}, texture.component)) return Rgba8Snorm;
  if (texture.component == Invalid) return Unknown;
  if (texture.component > U64) return Rgba32Float;
  if (texture.componentCount == 1) return isSigned(texture.component) ? R32Int : R32Uint;
  if (texture.componentCount == 2) return isSigned(texture.component) ? Rg32Int : Rg32Uint;
  return isSigned(texture.component) ? Rgba32Int : Rgba32Uint;
}

raylathe::ImageForm imageFormOf(Shape texture) {
  using enum raylathe::ImageForm;
  if (texture == Shape::Texture3D) return Volume;
  return texture == Shape::TextureCube || texture == Shape::TextureCubeArray ? Cube : Flat;
}

}  // namespace

ShaderResource describe(const Declaration& resource) {
  ShaderResource described{resource.name, registerOf(resource), resource.count};
  described.hasCounter = resource.hasCounter;
  switch (resource.shape) {
    case Shape::RawBuffer:
      break;
    case Shape::StructuredBuffer:
      described.contents = arrayOf({.size = resource.stride}, 0, resource.stride);
      break;
    case Shape::TypedBuffer:
      described.kind = Kind::TypedBuffer;
      described.contents = arrayOf(texelOf(resource), 0, texelOf(resource).size);
      break;
    case Shape::ConstantBuffer:
    case Shape::TextureBuffer:
      described.kind = Kind::UniformBuffer;
      described.contents.size = resource.stride;
      break;
    case Shape::Sampler:
      described.kind = Kind::Sampler;
      break;
    case Shape::AccelerationStructure:
      described.kind = Kind::TopLevel;
      break;
    default:
      described.kind =
          resource.resourceClass == ResourceClass::UnorderedAccess ? Kind::StorageImage : Kind::SampledImage;
      described.imageForm = imageFormOf(resource.shape);
      described.usualFormat = usualFormatOf(resource);
  }
  return described;
}

std::vector<ShaderResource> describeResources(const Module& module, const Metadata& metadata) {
  Annotations annotations = annotationsOf(module);
  std::vector<ShaderResource> resources;
  for (const DeclaredResource& resource : metadata.resources) {
    resources.push_back(describe(resource.declaration));
    if (std::optional<DataType> contents = contentsOf(resource, annotations, metadata.hasNative16Bits))
      resources.back().contents = std::move(*contents);
  }
  return resources;
}

}  // namespace rl::dxil
