#include "frontend/spirv/memory.h"

#include "abi/dispatch.h"
#include "frontend/spirv/builtins.h"
#include "frontend/spirv/checks.h"
#include "frontend/spirv/constants.h"
#include "frontend/spirv/pointers.h"
#include "frontend/spirv/workgroup_memory.h"

namespace rl::spirv {
namespace {

// One leaf of a value in memory.
struct Field {
  llvm::Type* type;  // as it is stored
  uint64_t offset;
  unsigned qualifiers;

  uint64_t size() const { return type->isPointerTy() ? 8 : type->getScalarSizeInBits() / 8; }
  llvm::Align alignment() const { return llvm::Align(size()); }
};
using Fields = llvm::SmallVector<Field, 16>;

void collectFields(Translator& t, const Part& whole, Fields& fields) {
  t.spend(1);
  const Type& type = *whole.type;
  if (!type.isComposite()) {
    for (auto [index, leaf] : llvm::enumerate(type.leaves))
      fields.push_back({type.kind == Kind::Bool ? t.b.getInt32Ty() : leaf,
                        whole.offset + index * type.alignment, whole.qualifiers});
    return;
  }
  for (uint32_t index = 0; type.scalarCount && index < type.count; ++index) {
    Part part = type.part(index, whole.layout);
    part.offset += whole.offset;
    part.qualifiers |= whole.qualifiers;
    collectFields(t, part, fields);
  }
}

Fields fieldsOf(Translator& t, const Pointer& pointer) {
  Fields fields;
  collectFields(t, {pointer.pointee, 0, 0, pointer.layout, pointer.qualifiers}, fields);
  return fields;
}

// The addresses share one base, and one bounds check where that is possible.
Leaves addressesOf(Translator& t, const Pointer& pointer, llvm::ArrayRef<Field> fields, bool isForWriting) {
  if (fields.empty()) return {};
  Scalar base = nullptr;
  uint64_t bias = pointer.offset;
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
  for (const Field& field : fields) {
    start = std::min(start, field.offset);
    end = std::max(end, field.offset + field.size());
  }
  if (pointer.space == Space::Workgroup) {
    base = checkedWorkgroupAddress(t, pointer, end);
    bias = 0;
  } else if (pointer.space == Space::Buffer) {
    if (size_t half = fields.size() / 2; end - start > abi::kSparePageSize) {
      Leaves first = addressesOf(t, pointer, fields.take_front(half), isForWriting);
      return join(first, addressesOf(t, pointer, fields.drop_front(half), isForWriting));
    }
    base = t.op(ir::Op::BufferAddress,
                {pointer.base, offsetOf(t, pointer, start), t.i32(end - start), t.b.getInt1(isForWriting)});
    bias = -start;
  } else {
    require(pointer.space == Space::Local || pointer.space == Space::Physical,
            "the storage class does not allow this access");
    base = variableAddressOf(t, pointer);
  }
  Leaves addresses;
  for (const Field& field : fields) addresses.push_back(ir::createOffset(t.b, base, field.offset + bias));
  return addresses;
}

// Push constants and shader records are read in whole words.
Scalar loadRootField(Translator& t, const Pointer& source, const Field& field) {
  require(!field.type->isPointerTy(), "the storage class cannot hold a handle");
  auto wordAt = [&](Scalar offset) {
    if (source.space == Space::PushConstants) return t.op(ir::Op::PushConstant, t.b.CreateLShr(offset, 2));
    return t.op(ir::Op::RootLocal, t.b.CreateAnd(offset, t.i32(~3u)), t.b.getInt32Ty());
  };
  return loadFromWords(t, field.type, offsetOf(t, source, field.offset), wordAt);
}

Leaves loadHandles(Translator& t, const Pointer& source) {
  switch (source.pointee->kind) {
    case Kind::Image:
      return {descriptorOf(t, source)};
    case Kind::Sampler:
      return {descriptorOf(t, source, ir::DescriptorPart::Sampler)};
    case Kind::SampledImage:
      return {descriptorOf(t, source), descriptorOf(t, source, ir::DescriptorPart::Sampler)};
    case Kind::AccelerationStructure:
      return {addressOfStructure(t, descriptorOf(t, source))};
    default:
      Leaves leaves;
      for (uint32_t i = 0; source.pointee->scalarCount && i < source.pointee->count; ++i)
        leaves.append(load(t, partOf(t, source, t.i32(i))).leaves);
      return leaves;
  }
}

// Device addresses may alias each other unless they say otherwise. What they reach by a varying index stays
// an ordinary load, since it could not be pushed and may miss the cache if it is repeated.
bool isInvariant(const Pointer& source, const Field& field) {
  if (source.space == Space::Physical)
    return field.qualifiers == (kReadOnly | kRestrict) && !source.variableOffset;
  return source.space == Space::Buffer && (field.qualifiers & ~kRestrict) == kReadOnly;
}

Leaves loadLeaves(Translator& t, const Pointer& source) {
  Fields fields = fieldsOf(t, source);
  Scalar isAllowed = checkIndices(t, source);
  Leaves leaves;
  if (source.space == Space::PushConstants || source.space == Space::ShaderRecord) {
    for (const Field& field : fields) leaves.push_back(loadRootField(t, source, field));
  } else {
    for (auto [field, address] : llvm::zip(fields, addressesOf(t, source, fields, false)))
      leaves.push_back(
          isInvariant(source, field)
              ? ir::createInvariantLoad(t.b, field.type, address, field.alignment())
              : t.b.CreateAlignedLoad(field.type, address, field.alignment(), field.qualifiers & kVolatile));
  }
  for (auto [leaf, type] : llvm::zip(leaves, source.pointee->leaves)) {
    if (type->isIntegerTy(1)) leaf = t.b.CreateIsNotNull(leaf);
    if (isAllowed) leaf = t.b.CreateSelect(isAllowed, leaf, llvm::Constant::getNullValue(type));
  }
  return leaves;
}

bool isPrivate(const Pointer& pointer) {
  return pointer.space == Space::Local && !isInWorkgroupMemory(pointer);
}

void storeLeaves(Translator& t, const Pointer& target, const Leaves& leaves) {
  Fields fields = fieldsOf(t, target);
  Scalar isAllowed = checkIndices(t, target);
  for (auto [field, address, leaf] : llvm::zip(fields, addressesOf(t, target, fields, true), leaves)) {
    Scalar value = t.b.CreateZExt(leaf, field.type);
    // A variable whose address is never chosen at run time can stay in registers.
    if (isAllowed && isPrivate(target))
      value =
          t.b.CreateSelect(isAllowed, value, t.b.CreateAlignedLoad(field.type, address, field.alignment()));
    else if (isAllowed)
      address = t.b.CreateSelect(isAllowed, address, sparePage(t, true));
    t.b.CreateAlignedStore(value, address, field.alignment(), field.qualifiers & kVolatile);
  }
}

void repeat(Translator& t, uint32_t count, auto body) {
  llvm::BasicBlock* before = t.b.GetInsertBlock();
  llvm::BasicBlock* loop = t.newBlock("copy");
  t.b.CreateBr(loop);
  t.b.SetInsertPoint(loop);
  llvm::PHINode* index = t.b.CreatePHI(t.b.getInt32Ty(), 2);
  index->addIncoming(t.i32(0), before);
  body(index);
  Scalar next = t.b.CreateAdd(index, t.i32(1));
  index->addIncoming(next, t.b.GetInsertBlock());
  llvm::BasicBlock* after = t.newBlock("copied");
  t.b.CreateCondBr(t.b.CreateICmpULT(next, t.i32(count)), loop, after);
  t.b.SetInsertPoint(after);
}

// An access whose indices are checked goes part by part, so that it can be skipped.
bool takesBytes(const Pointer& pointer) { return pointer.space == Space::Local && pointer.indices.empty(); }

void copyBytes(Translator& t, const Pointer& target, Scalar source) {
  llvm::Align alignment(target.pointee->alignment);
  t.b.CreateMemCpy(addressOf(t, target, true), alignment, source, alignment, target.pointee->size);
}

// Both pointers have the same type, but perhaps not the same layout.
void copy(Translator& t, const Pointer& target, const Pointer& source) {
  const Type& type = *target.pointee;
  auto copyPart = [&](Scalar index) {
    Pointer from = partOf(t, source, index);
    copy(t, partOf(t, target, index), from);
  };
  if (!type.isLarge())
    store(t, target, load(t, source));
  else if (takesBytes(target) && takesBytes(source))
    copyBytes(t, target, addressOf(t, source, false));
  else if (type.kind == Kind::Array)
    repeat(t, type.count, copyPart);
  else
    for (uint32_t member = 0; member < type.count; ++member) copyPart(t.i32(member));
}

// A pointer operand with the memory operands that start at word `operands`, if there are any.
Pointer accessed(Translator& t, unsigned pointerWord, unsigned operands) {
  using enum spv::MemoryAccessMask;
  auto has = [&](spv::MemoryAccessMask operand) {
    return t.instruction().wordOrZero(operands) & unsigned(operand);
  };
  Pointer pointer = t.pointer(pointerWord);
  // No cache lies between an invocation and its workgroup's memory.
  bool isCached = pointer.space == Space::Buffer || pointer.space == Space::Physical;
  if (has(Volatile) && (isCached || isInWorkgroupMemory(pointer))) pointer.qualifiers |= kVolatile;
  if (isCached && (has(MakePointerAvailable) || has(MakePointerVisible))) pointer.qualifiers |= kVolatile;
  // Others may write what this variable only reads.
  if (has(NonPrivatePointer)) pointer.qualifiers |= kAliased;
  return pointer;
}

void storeOperand(Translator& t, const Pointer& target, const Value& value) {
  require(!(target.qualifiers & kReadOnly), "%", t.word(1), " points to read-only memory");
  require(value.type->matches(*target.pointee), "the value's type is not the pointer's");
  store(t, target, value);
}

void copyMemory(Translator& t) {
  constexpr unsigned kWithOperand = unsigned(spv::MemoryAccessMask::Aligned) |
                                    unsigned(spv::MemoryAccessMask::MakePointerAvailable) |
                                    unsigned(spv::MemoryAccessMask::MakePointerVisible);
  unsigned second = 4 + std::popcount(t.instruction().wordOrZero(3) & kWithOperand);
  Value value = load(t, accessed(t, 2, second < t.size() ? second : 3));
  storeOperand(t, accessed(t, 1, 3), value);
}

Pointer accessChain(Translator& t, bool hasElement) {
  Pointer pointer = t.pointer(3);
  if (hasElement) {
    if (isInWorkgroupMemory(pointer))
      pointer.space = Space::Workgroup;
    else if (pointer.space != Space::Physical && pointer.space != Space::Buffer)
      refuse("pointer arithmetic in storage class ", nameOf(pointer.type->storage));
    pointer = advance(t, pointer, t.numbers(4, Number::Int, 1)[0], strideOf(t, *pointer.type));
  }
  for (unsigned word = hasElement ? 5 : 4; word < t.size(); ++word)
    pointer = partOf(t, pointer, t.numbers(word, Number::Int, 1)[0]);
  return pointer;
}

Scalar arrayLength(Translator& t) {
  Pointer array = partOf(t, t.pointer(3), t.i32(t.word(4)));
  require(array.space == Space::Buffer && array.pointee->kind == Kind::Array,
          "the member is no buffer's array");
  uint32_t stride = array.pointee->stride(array.layout);
  require(stride > 0, "the array's elements have no size");
  Scalar size = sizeOfBuffer(t, array.base);
  Scalar start = offsetOf(t, array);
  Scalar bytes = t.b.CreateSub(t.b.CreateBinaryIntrinsic(llvm::Intrinsic::umax, size, start), start);
  return t.b.CreateUDiv(bytes, t.i32(stride));
}

Scalar comparePointers(Translator& t) {
  Value first = t.value(3, Kind::Pointer);
  Leaves second = t.value(4, *first.type).leaves;
  if (t.opcode() == Op::OpPtrDiff) {
    uint64_t stride = strideOf(t, *first.type);
    require(stride > 0, "the pointer's elements have no size");
    Scalar bytes = t.b.CreateSExt(t.b.CreateSub(first.leaves.back(), second.back()), t.b.getInt64Ty());
    return t.b.CreateTrunc(t.b.CreateSDiv(bytes, t.b.getInt64(stride)), t.resultLeaf(Number::Int));
  }
  Scalar equal = t.b.CreateAnd(
      mapLeaves([&](Scalar x, Scalar y) { return t.b.CreateICmpEQ(x, y); }, first.leaves, second));
  return t.opcode() == Op::OpPtrEqual ? equal : t.b.CreateNot(equal);
}

}  // namespace

Pointer allocate(Translator& t, const Type& type, const llvm::Twine& name) {
  return {.pointee = &type, .base = t.allocate(type.size, type.alignment, name)};
}

Pointer memoryOf(const Value& large) { return {.pointee = large.type, .base = large.leaves[0]}; }

Value load(Translator& t, const Pointer& source) {
  const Type& type = *source.pointee;
  t.spend(1);
  if (type.isLarge()) {
    Pointer held = allocate(t, type);
    copy(t, held, source);
    return {&type, {held.base}};
  }
  if (source.builtinType)
    store(t, {source.builtinType, Space::Local, source.base},
          builtinValue(t, source.builtin, *source.builtinType));
  return {&type, source.space == Space::Descriptors ? loadHandles(t, source) : loadLeaves(t, source)};
}

void store(Translator& t, const Pointer& target, const Value& value) {
  const Type& type = *target.pointee;
  if (type.isLarge()) return copy(t, target, memoryOf({&type, value.leaves}));
  // LLVM lets a variable that is only ever a copy of a table be that table, which all invocations share.
  if (type.kind == Kind::Array && takesBytes(target) && isConstant(value))
    return copyBytes(t, target, tableOf(t, type, {{&type, value.leaves}}));
  storeLeaves(t, target, value.leaves);
}

void storeZero(Translator& t, const Pointer& target) {
  const Type& type = *target.pointee;
  if (type.isLarge() || type.kind == Kind::Array)
    t.b.CreateMemSet(addressOf(t, target, true), t.b.getInt8(0), type.size, llvm::Align(type.alignment));
  else
    storeLeaves(t, target, zeroOf(t, type).leaves);
}

Scalar addressOf(Translator& t, const Pointer& pointer, bool isForWriting) {
  llvm::Type* type = pointer.space == Space::Local ? t.b.getInt8Ty() : pointer.pointee->leaves[0];
  Scalar isAllowed = checkIndices(t, pointer);
  Scalar address = addressesOf(t, pointer, Field{type, 0, 0}, isForWriting)[0];
  if (!isAllowed || isPrivate(pointer) || pointer.pointee->size > abi::kSparePageSize) return address;
  return t.b.CreateSelect(isAllowed, address, sparePage(t, isForWriting));
}

bool translateMemory(Translator& t) {
  switch (t.opcode()) {
    case Op::OpLoad:
      t.define(load(t, accessed(t, 3, 4)));
      break;
    case Op::OpStore: {
      Value value = t.value(2);
      storeOperand(t, accessed(t, 1, 3), value);
      break;
    }
    case Op::OpCopyMemory:
      copyMemory(t);
      break;
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      t.define(accessChain(t, false));
      break;
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain:
      t.define(accessChain(t, true));
      break;
    case Op::OpArrayLength:
      t.define(arrayLength(t));
      break;
    case Op::OpPtrEqual:
    case Op::OpPtrNotEqual:
    case Op::OpPtrDiff:
      t.define(comparePointers(t));
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace rl::spirv
