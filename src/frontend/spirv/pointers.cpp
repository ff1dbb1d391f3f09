#include "frontend/spirv/pointers.h"

#include "frontend/spirv/checks.h"
#include "frontend/spirv/workgroup_memory.h"

namespace rl::spirv {
namespace {

uint64_t descriptorsIn(const Type& type) {
  return type.kind == Kind::Array ? type.count * descriptorsIn(*type.element) : 1;
}

}  // namespace

Pointer partOf(Translator& t, Pointer whole, Scalar index) {
  const Type& type = *whole.pointee;
  if (type.kind == Kind::Struct) {
    auto* member = llvm::dyn_cast<llvm::ConstantInt>(index);
    require(member, "the index of a member must be a constant");
    Part part = type.part(member->getZExtValue(), whole.layout);
    whole.pointee = part.type;
    whole.offset += part.offset;
    whole.layout = part.layout;
    whole.qualifiers |= part.qualifiers;
    return whole;
  }
  if (whole.space != Space::Descriptors) noteIndex(t, whole, index);
  whole.pointee = type.part(0).type;
  if (whole.space == Space::Descriptors)
    return enterBuffer(t, advance(t, whole, index, descriptorsIn(*whole.pointee)));
  if (whole.space == Space::Local) index = clampIndex(t, index, type.count);
  return advance(t, whole, index, type.stride(whole.layout));
}

Pointer advance(Translator& t, Pointer pointer, Scalar index, uint64_t stride) {
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    pointer.offset += uint64_t(known->getSExtValue()) * stride;
    return pointer;
  }
  Scalar scale = pointer.space == Space::Physical ? t.b.getInt64(stride) : t.i32(stride);
  Scalar bytes = t.b.CreateMul(t.b.CreateSExtOrTrunc(index, scale->getType()), scale);
  pointer.variableOffset = pointer.variableOffset ? t.b.CreateAdd(pointer.variableOffset, bytes) : bytes;
  return pointer;
}

Pointer enterBuffer(Translator& t, Pointer pointer) {
  if (pointer.pointee->kind != Kind::Struct) return pointer;
  return {.pointee = pointer.pointee,
          .space = Space::Buffer,
          .base = descriptorOf(t, pointer),
          .layout = {.isExplicit = true},
          .qualifiers = pointer.qualifiers};
}

Scalar offsetOf(Translator& t, const Pointer& pointer, uint64_t extra) {
  Scalar known = t.i32(pointer.offset + extra);
  return pointer.variableOffset ? t.b.CreateAdd(pointer.variableOffset, known) : known;
}

Scalar variableAddressOf(Translator& t, const Pointer& pointer) {
  return pointer.variableOffset ? t.b.CreatePtrAdd(pointer.base, pointer.variableOffset) : pointer.base;
}

Scalar descriptorOf(Translator& t, const Pointer& binding, ir::DescriptorPart part) {
  return t.op(ir::Op::Descriptor,
              {t.i32(binding.set), t.i32(binding.binding), offsetOf(t, binding), t.i32(part)});
}

Scalar usableDescriptor(Translator& t, Scalar handle) {
  if (llvm::isa<ir::DescriptorOp>(handle)) return handle;
  Scalar null = sparePage(t, false);
  return t.b.CreateSelect(t.b.CreateIsNull(handle), null, handle);
}

uint64_t strideOf(const Translator& t, const Type& pointer) {
  bool isNatural = pointer.storage == spv::StorageClass::Workgroup && !t.workgroup.hasBlocks;
  return pointer.arrayStride && !isNatural ? pointer.arrayStride : t.pointeeOf(pointer).size;
}

Value toValue(Translator& t, const Pointer& pointer) {
  // The null descriptor only tells it from a null pointer.
  if (isInWorkgroupMemory(pointer) && pointer.type->storage == spv::StorageClass::Workgroup)
    return {pointer.type, {sparePage(t, false), offsetOf(t, pointer)}};
  bool isPhysical = pointer.type->storage == spv::StorageClass::PhysicalStorageBuffer;
  if (pointer.space != (isPhysical ? Space::Physical : Space::Buffer))
    refuse("a variable pointer to storage class ", nameOf(pointer.type->storage));
  if (!isPhysical) return {pointer.type, {pointer.base, offsetOf(t, pointer)}};
  Scalar address = ir::createOffset(t.b, variableAddressOf(t, pointer), pointer.offset);
  return {pointer.type, {t.b.CreatePtrToInt(address, t.b.getInt64Ty())}};
}

Pointer toPointer(Translator& t, const Value& value) {
  Pointer pointer{.pointee = &t.pointeeOf(*value.type), .layout = {.isExplicit = true}, .type = value.type};
  if (value.type->storage == spv::StorageClass::PhysicalStorageBuffer) {
    pointer.space = Space::Physical;
    pointer.base = t.b.CreateIntToPtr(value.leaves[0], t.b.getPtrTy());
    return pointer;
  }
  pointer.variableOffset = value.leaves[1];
  if (value.type->storage == spv::StorageClass::Workgroup) {
    pointer.space = Space::Workgroup;
    pointer.layout.isExplicit = t.workgroup.hasBlocks;
    return pointer;
  }
  if (value.type->storage != spv::StorageClass::StorageBuffer)
    refuse("a variable pointer to storage class ", nameOf(value.type->storage));
  pointer.space = Space::Buffer;
  pointer.base = usableDescriptor(t, value.leaves[0]);
  return pointer;
}

}  // namespace rl::spirv
