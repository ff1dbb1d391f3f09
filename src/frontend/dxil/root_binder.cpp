#include "frontend/dxil/root_binder.h"

#include "abi/heap.h"
#include "ir/checks.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::dxil {
namespace {

// A binding is a register's number, and below that its class or one of these.
enum BindingTag : uint32_t { kCounterTag = 4, kResourceHeapTag, kSamplerHeapTag, kTagCount = 8 };
constexpr uint32_t kMaxRegister = UINT32_MAX / kTagCount;

// An index of a word or a descriptor, or an offset in a record, at which there are only zeros.
constexpr uint32_t kNowhere = 0x8000'0000;

// `name` is for checking mode, to whose user the binding would mean nothing.
Value* createDescriptor(IRBuilderBase& builder, Binding binding, Value* index, const std::string& name) {
  CallInst* call = ir::createOp(builder, ir::Op::Descriptor,
                                {builder.getInt32(binding.set), builder.getInt32(binding.binding), index,
                                 builder.getInt32(uint32_t(ir::DescriptorPart::Main))});
  call->addFnAttr(Attribute::get(builder.getContext(), ir::kResourceName, name));
  return call;
}

// start + index * step, unless the index is past `last`.
Value* createPosition(IRBuilderBase& builder, Value* start, Value* index, uint32_t step, uint32_t last) {
  Value* position = builder.CreateAdd(start, builder.CreateMul(index, builder.getInt32(step)));
  Value* isInside = builder.CreateICmpULE(index, builder.getInt32(last));
  return isInside == builder.getTrue() ? position
                                       : builder.CreateSelect(isInside, position, builder.getInt32(kNowhere));
}

size_t fieldOf(Shape shape) {
  if (shape == Shape::AccelerationStructure) return offsetof(abi::HeapElement, structure);
  bool isBuffer = is_contained(
      {Shape::RawBuffer, Shape::StructuredBuffer, Shape::ConstantBuffer, Shape::TextureBuffer}, shape);
  return isBuffer ? offsetof(abi::HeapElement, buffer) : offsetof(abi::HeapElement, image);
}

Location inHeap(IRBuilderBase& builder, const Declaration& resource, Value* index) {
  if (resource.shape == Shape::Sampler)
    return {createDescriptor(builder, kSamplerHeapBinding, index, raylathe::kSamplerHeap)};
  Value* element = createDescriptor(builder, kResourceHeapBinding, index, raylathe::kResourceHeap);
  return {ir::createOffset(builder, element, fieldOf(resource.shape)),
          resource.hasCounter ? ir::createOffset(builder, element, offsetof(abi::HeapElement, counter))
                              : nullptr};
}

Location inConstants(const RootEntry& entry, bool isLocal) {
  return {.readWord = [=](IRBuilderBase& builder, Value* index) -> Value* {
    if (entry.words == 0) return builder.getInt32(0);
    uint32_t step = isLocal ? sizeof(uint32_t) : 1;
    Value* start = builder.getInt32(isLocal ? entry.offset : entry.offset / sizeof(uint32_t));
    Value* position = createPosition(builder, start, index, step, entry.words - 1);
    return isLocal ? ir::createOp(builder, ir::Op::RootLocal, position, builder.getInt32Ty())
                   : ir::createOp(builder, ir::Op::PushConstant, position);
  }};
}

Result<Location> inRecord(IRBuilderBase& builder, const RootEntry& entry, const Declaration& resource,
                          Value* index) {
  auto argument = [&](Type* type) {
    return ir::createOp(builder, ir::Op::RootLocal, builder.getInt32(entry.offset), type);
  };
  if (entry.kind == RootEntry::Kind::Constants) return inConstants(entry, true);
  if (entry.kind == RootEntry::Kind::Descriptor) {
    if (resource.hasCounter || fieldOf(resource.shape) == offsetof(abi::HeapElement, image))
      return invalidInput(nameOf(entry.first), " is a root descriptor, which cannot be a texture or a typed ",
                          "buffer, nor have a counter");
    return Location{.address = argument(builder.getInt64Ty())};
  }
  Value* start = builder.CreateAdd(argument(builder.getInt32Ty()), builder.getInt32(entry.tableOffset));
  uint32_t last = std::min(resource.count - 1, entry.last - entry.first.number);
  return inHeap(builder, resource, createPosition(builder, start, index, 1, std::min(last, kNowhere)));
}

const RootEntry* findEntry(ArrayRef<RootEntry> entries, const Register& place) {
  const auto* entry = find_if(entries, [&](const RootEntry& candidate) { return candidate.holds(place); });
  return entry == entries.end() ? nullptr : entry;
}

}  // namespace

const Binding kResourceHeapBinding{0, kResourceHeapTag}, kSamplerHeapBinding{0, kSamplerHeapTag};

Binding bindingOf(const Register& first) {
  return {first.space, first.number * kTagCount + uint32_t(first.kind)};
}

Binding counterBindingOf(const Register& first) {
  return {first.space, first.number * kTagCount + kCounterTag};
}

Register registerOf(const Declaration& resource) {
  return {RegisterClass(resource.resourceClass), resource.firstRegister, resource.space};
}

Result<Location> RootBinder::locate(IRBuilderBase& builder, const Declaration& resource, Value* index) {
  if (resource.isInHeap) return inHeap(builder, resource, index);
  Register first = registerOf(resource);
  if (first.number == UINT32_MAX)
    return invalidInput("the resource '", resource.name, "' has no register; give it one, or compile with ",
                        "-auto-binding-space");
  if (first.number > kMaxRegister)
    return unsupported("the register ", nameOf(first), " is above the highest, ", kMaxRegister);
  if (const RootEntry* entry = findEntry(arguments_.globalConstants, first))
    return inConstants(*entry, false);
  if (const RootEntry* entry = findEntry(arguments_.local, first))
    return inRecord(builder, entry->from(first), resource, index);
  std::string name = mention(resource.name, first);
  Location location{createDescriptor(builder, bindingOf(first), index, name)};
  if (resource.hasCounter)
    location.counter = createDescriptor(builder, counterBindingOf(first), index, "the counter of " + name);
  return location;
}

}  // namespace rl::dxil
