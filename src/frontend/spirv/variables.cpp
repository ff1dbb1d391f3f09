#include "frontend/spirv/variables.h"

#include "abi/dispatch.h"
#include "frontend/spirv/checks.h"
#include "frontend/spirv/image_formats.h"
#include "frontend/spirv/memory.h"
#include "frontend/spirv/pointers.h"
#include "frontend/spirv/reflection.h"
#include "frontend/spirv/stage_variables.h"
#include "frontend/spirv/workgroup_memory.h"
#include "support/align.h"

namespace rl::spirv {
namespace {

using spv::StorageClass;

void initialize(Translator& t, const Pointer& variable) {
  const Type& type = *variable.pointee;
  if (!type.hasQuery) return storeZero(t, variable);
  if (type.kind == Kind::RayQuery)
    return store(t, variable, {&type, {t.op(ir::Op::QueryAllocate, t.i32(0))}});
  for (uint32_t index = 0; index < type.count; ++index) initialize(t, partOf(t, variable, t.i32(index)));
}

// A variable pointer may start out pointing to another variable.
Value initializer(Translator& t, const Type& type) {
  auto target = t.variables.find(t.word(kInitializerWord));
  if (target != t.variables.end() &&
      llvm::is_contained({StorageClass::Workgroup, StorageClass::StorageBuffer},
                         StorageClass(target->second->word(3))))
    t.introduce(target->first);
  return t.value(kInitializerWord, type);
}

Pointer privateVariable(Translator& t, const Type& type) {
  Pointer variable = allocate(t, type, t.binary.name(t.word(2)));
  if (t.size() > kInitializerWord && !type.hasQuery)
    store(t, variable, initializer(t, type));
  else
    initialize(t, variable);
  return variable;
}

Pointer outgoingVariable(Translator& t, const Type& type) {
  Pointer variable = privateVariable(t, type);
  if (t.size() <= kInitializerWord) markUnwritten(t, variable, t.binary.name(t.word(2)));
  t.variableNames[variable.base] = t.binary.name(t.word(2));
  return variable;
}

Pointer builtinVariable(Translator& t, const Type& type) {
  require(!type.isLarge(), "an input must be a built-in");
  Pointer variable = allocate(t, type, t.binary.name(t.word(2)));
  variable.qualifiers = kReadOnly;
  variable.builtin = t.binary.decoration(t.word(2), spv::Decoration::BuiltIn);
  variable.builtinType = &type;
  return variable;
}

Pointer inputVariable(Translator& t, const Type& type) {
  Pointer variable = allocate(t, type, t.binary.name(t.word(2)));
  fillInput(t, variable);
  variable.qualifiers = kReadOnly;
  return variable;
}

Pointer outputVariable(Translator& t, const Type& type) {
  Pointer variable = allocate(t, type, t.binary.name(t.word(2)));
  noteOutput(t, variable);
  if (t.size() > kInitializerWord) store(t, variable, initializer(t, type));
  return variable;
}

ResourceKind resourceKind(const Translator& t, const Type& type, StorageClass storage) {
  if (storage != StorageClass::UniformConstant) {
    require(type.kind == Kind::Struct, "a buffer must be a structure");
    bool isStorage =
        storage == StorageClass::StorageBuffer || t.binary.decoration(type.id, spv::Decoration::BufferBlock);
    return isStorage ? ResourceKind::StorageBuffer : ResourceKind::UniformBuffer;
  }
  switch (type.kind) {
    case Kind::Image:
      return type.image.isStorage ? ResourceKind::StorageImage : ResourceKind::SampledImage;
    case Kind::Sampler:
      return ResourceKind::Sampler;
    case Kind::SampledImage:
      // A texel buffer has no sampler, whatever its type says.
      return type.image.dim == spv::Dim::Buffer ? ResourceKind::SampledImage
                                                : ResourceKind::CombinedImageSampler;
    case Kind::AccelerationStructure:
      return ResourceKind::AccelerationStructure;
    default:
      invalid("a UniformConstant variable must be an image, a sampler or an acceleration structure");
  }
}

raylathe::ImageForm imageFormOf(const Type& type) {
  using enum raylathe::ImageForm;
  if (type.kind != Kind::Image && type.kind != Kind::SampledImage) return Unknown;
  if (type.image.dim == spv::Dim::Dim3D) return Volume;
  return type.image.dim == spv::Dim::Cube ? Cube : Flat;
}

raylathe::Format usualFormatOf(const Type& type) {
  using enum raylathe::Format;
  if (type.kind == Kind::SampledImage) return usualFormatOf(*type.element);
  if (type.kind != Kind::Image) return Unknown;
  if (type.element->kind == Kind::Int) return type.element->isSigned ? Rgba32Int : Rgba32Uint;
  return type.element->kind == Kind::Float ? Rgba32Float : Unknown;
}

Pointer resourceVariable(Translator& t, const Type& type, StorageClass storage) {
  Id id = t.word(2);
  const Type& element = type.withoutArrays();
  Resource resource{.name = std::string(t.binary.name(id)),
                    .blockName = std::string(element.kind == Kind::Struct ? t.binary.name(element.id) : ""),
                    .set = t.binary.decoration(id, spv::Decoration::DescriptorSet).value_or(0),
                    .binding = t.binary.decoration(id, spv::Decoration::Binding).value_or(0),
                    .kind = resourceKind(t, element, storage),
                    .imageForm = imageFormOf(element),
                    .usualFormat = usualFormatOf(element)};
  for (const Type* array = &type; array != &element; array = array->element)
    require(!__builtin_mul_overflow(resource.count, array->count, &resource.count), "too many descriptors");
  if (resource.kind == ResourceKind::StorageImage)
    resource.imageFormat = vulkanFormatOf(element.image.format);
  if (element.kind == Kind::Struct) resource.contents = describeBlock(t, element);
  t.spend(resource.blockName.size());
  t.interface.resources.push_back(resource);
  bool isUniform = resource.kind == ResourceKind::UniformBuffer;
  return enterBuffer(t, {.pointee = &type,
                         .space = Space::Descriptors,
                         .qualifiers = isUniform ? kReadOnly : qualifiersOf(t.binary, id),
                         .set = resource.set,
                         .binding = resource.binding});
}

Pointer wordsVariable(const Type& type, Space space) {
  return {.pointee = &type, .space = space, .layout = {.isExplicit = true}, .qualifiers = kReadOnly};
}

Pointer parameterVariable(Translator& t, const Type& type, Parameter parameter, unsigned qualifiers = 0) {
  require(type.size <= kMaxPrivateMemory, "the variable has more than ", kMaxPrivateMemory, " bytes");
  llvm::Argument* argument = t.function.getArg(unsigned(parameter));
  // A shader may declare several variables for one parameter.
  if (type.size > argument->getDereferenceableBytes()) {
    t.function.addDereferenceableParamAttr(unsigned(parameter), type.size);
    t.variableNames[argument] = t.binary.name(t.word(2));
    if (parameter != Parameter::HitAttributes)
      t.payloadType = describePayload(t, type, t.variableNames[argument]);
  }
  return {.pointee = &type, .base = argument, .qualifiers = qualifiers};
}

Pointer hitAttributeVariable(Translator& t, const Type& type) {
  t.requireStage({Stage::Intersection, Stage::AnyHit, Stage::ClosestHit});
  requireHitAttributeSize(type.size);
  if (t.interface.stage == Stage::Intersection) return {.pointee = &type, .base = reportedAttributes(t)};
  return parameterVariable(t, type, Parameter::HitAttributes, kReadOnly);
}

Pointer variable(Translator& t) {
  const Type& type = t.pointeeOf(t.resultType());
  switch (auto storage = StorageClass(t.word(3))) {
    case StorageClass::Function:
      return isOutgoingStructure(t, type) ? outgoingVariable(t, type) : privateVariable(t, type);
    case StorageClass::Private:
      return privateVariable(t, type);
    case StorageClass::RayPayloadKHR:
    case StorageClass::CallableDataKHR:
      return outgoingVariable(t, type);
    case StorageClass::Workgroup:
      return workgroupVariable(t, type);
    case StorageClass::Input:
      return isStageInput(t, type) ? inputVariable(t, type) : builtinVariable(t, type);
    case StorageClass::Output:
      return outputVariable(t, type);
    case StorageClass::UniformConstant:
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
      return resourceVariable(t, type, storage);
    case StorageClass::PushConstant:
      t.interface.pushConstantSize =
          std::max<uint64_t>(t.interface.pushConstantSize, alignUp(type.extent({.isExplicit = true}), 4));
      t.interface.pushConstants = {.name = std::string(t.binary.name(t.word(2))),
                                   .type = describePushConstants(t, type)};
      return wordsVariable(type, Space::PushConstants);
    case StorageClass::ShaderRecordBufferKHR:
      require(isOfRayPipeline(t.interface.stage), "a ", stageName(t.interface.stage),
              " shader has no shader record");
      return wordsVariable(type, Space::ShaderRecord);
    case StorageClass::IncomingRayPayloadKHR:
      t.requireStage({Stage::AnyHit, Stage::ClosestHit, Stage::Miss});
      return parameterVariable(t, type, Parameter::Payload);
    case StorageClass::IncomingCallableDataKHR:
      t.requireStage({Stage::Callable});
      return parameterVariable(t, type, Parameter::CallableData);
    case StorageClass::HitAttributeKHR:
      return hitAttributeVariable(t, type);
    default:
      refuse("storage class ", nameOf(storage));
  }
}

}  // namespace

void defineVariable(Translator& t) { t.define(variable(t)); }

void declareVariable(Translator& t) {
  t.variables[t.word(2)] = &t.instruction();
  if (StorageClass(t.word(3)) == StorageClass::Workgroup)
    t.workgroup.hasBlocks |= t.binary.decoration(t.resultType().pointee, spv::Decoration::Block).has_value();
  if (StorageClass(t.word(3)) == StorageClass::HitAttributeKHR)
    t.reportedAttributeSize = std::clamp<uint64_t>(alignUp(t.pointeeOf(t.resultType()).size, 4),
                                                   t.reportedAttributeSize, abi::kMaxHitAttributeSize);
}

Scalar reportedAttributes(Translator& t) {
  if (!t.reportedAttributeSize) return llvm::ConstantPointerNull::get(t.b.getPtrTy());
  if (!t.reportedAttributes)
    t.reportedAttributes = t.allocateZeroed(t.reportedAttributeSize, 8, "attributes");
  return t.reportedAttributes;
}

}  // namespace rl::spirv
