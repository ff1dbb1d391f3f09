#include "frontend/dxil/pointers.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <numeric>

#include "frontend/common/memory.h"
#include "ir/checks.h"
#include "support/align.h"

namespace rl::dxil {
namespace {

using Space = Variable::Space;
using llvm::AtomicOrdering;

constexpr unsigned kGroupsharedSpace = 3;
constexpr uint64_t kLargestScalar = 8;
constexpr uint64_t kWord = 4;

Meaning pointerTo(Translator& t, const Variable& variable) {
  Meaning pointer(Leaves{t.i32(0), t.b.getTrue()});
  pointer.variable = &t.variables.emplace_back(variable);
  pointer.bounds = {.most = 0, .multipleOf = kLargestScalar, .extent = variable.size};
  return pointer;
}

uint64_t reserveWorkgroupMemory(Translator& t, uint64_t size) {
  uint64_t start = t.workgroupMemory;
  t.workgroupMemory += alignUp(size, kLargestScalar);
  requireWorkgroupMemory(t.workgroupMemory);
  return start;
}

Meaning groupsharedVariable(Translator& t, llvm::Type* type) {
  require(t.stage == Stage::Compute, "only a compute shader has groupshared memory");
  uint64_t size = t.layout.sizeOf(type);
  Scalar memory = t.inPrologue([&] { return ir::createOp(t.b, ir::Op::WorkgroupMemory); });
  return pointerTo(t, {Space::Workgroup, memory, size, kLargestScalar, reserveWorkgroupMemory(t, size)});
}

llvm::GlobalVariable* tableOf(Translator& t, const llvm::Constant& contents) {
  llvm::Constant* stored = t.layout.stored(contents);
  t.spend(t.layout.sizeOf(contents.getType()) / kWord);
  return createTable(*t.function.getParent(), stored);
}

Meaning privateVariable(Translator& t, llvm::Type* type) {
  uint64_t size = t.layout.sizeOf(type);
  uint64_t alignment = std::max(kWord, t.layout.alignmentOf(type));
  return pointerTo(t, {Space::Private, t.allocateZeroed(size, alignment), size, alignment});
}

// --- Offsets.

uint32_t resourcesIn(const llvm::Type* type) {
  uint32_t count = 1;
  for (; type->isArrayTy(); type = type->getArrayElementType()) count *= type->getArrayNumElements();
  return count;
}

Scalar indexAt(Translator& t, const llvm::gep_type_iterator& step) {
  return t.b.CreateSExtOrTrunc(t.scalar(step.getOperand()), t.b.getInt32Ty());
}

Meaning elementOfResource(Translator& t, Meaning array, const llvm::GEPOperator& steps) {
  for (auto step = llvm::gep_type_begin(steps); step != llvm::gep_type_end(steps); ++step) {
    require(step.isSequential(), "a pointer leads into a resource");
    Scalar distance = t.b.CreateMul(indexAt(t, step), t.i32(resourcesIn(step.getIndexedType())));
    array.leaves[0] = t.b.CreateAdd(array.leaves[0], distance);
  }
  return array;
}

// `index` is at most `last`.
void move(Translator& t, Meaning& pointer, Scalar index, uint64_t last, uint64_t stride) {
  uint64_t step = stride;
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    last = known->getZExtValue();
    step *= last;
  }
  if (step == 0) return;
  pointer.leaves[0] = t.b.CreateAdd(pointer.leaves[0], t.b.CreateMul(index, t.i32(stride)));
  pointer.bounds.most = std::min<uint64_t>(pointer.bounds.most + last * stride, UINT32_MAX);
  pointer.bounds.multipleOf = std::gcd(pointer.bounds.multipleOf, step);
}

void enterArray(Translator& t, Meaning& pointer, Scalar index, llvm::Type* array, bool claimsInBounds) {
  uint32_t length = lengthOf(*array);
  require(length > 0, "an array has no elements");
  if (pointer.variable->space == Space::Workgroup && !claimsInBounds)
    pointer.leaves[1] = t.b.CreateAnd(t.b.CreateICmpULT(index, t.i32(length)), pointer.leaves[1]);
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (t.wantsChecks() && !(known && known->getValue().ult(length)))
    pointer.bounds.indices.emplace_back(index, length);
  t.spend(pointer.bounds.indices.size());
  move(t, pointer, clampIndex(t.b, index, length), length - 1, t.layout.sizeOf(array->getContainedType(0)));
}

// --- Accesses.

// One access, which lies within its variable.
class Access {
 public:
  Access(Translator& t, const Meaning& pointer, uint64_t size, uint64_t alignment, bool isForWriting)
      : t_(t), variable_(pointer.variable), isForWriting_(isForWriting) {
    require(variable_, "it takes a pointer to a variable");
    require(size <= variable_->size, "it reaches past its variable");
    require(!isForWriting || variable_->space != Space::ReadOnly, "it writes to read-only memory");
    offset_ = pointer.leaves[0];
    isInside_ = isShared() ? pointer.leaves[1] : t.b.getTrue();
    for (auto [index, length] : pointer.bounds.indices)
      isInside_ = t.b.CreateAnd(ir::createIndexCheck(t.b, index, length), isInside_);
    alignment_ = llvm::Align(std::min(alignment, variable_->alignment));
    uint64_t last = variable_->size - size;
    bool mayLeave = pointer.bounds.most > last;
    if (mayLeave && isShared()) isInside_ = t.b.CreateAnd(t.b.CreateICmpULE(offset_, t.i32(last)), isInside_);
    if (mayLeave) offset_ = clampIndex(t.b, offset_, last + 1);
    if (mayLeave || pointer.bounds.multipleOf % alignment)
      offset_ = t.b.CreateAnd(offset_, t.i32(-alignment));
  }

  bool isSure() const { return isInside_ == t_.b.getTrue(); }
  bool isShared() const { return variable_->space == Space::Workgroup; }
  llvm::Align alignment(uint64_t field = 0) const { return llvm::commonAlignment(alignment_, field); }

  Scalar address(uint64_t field = 0) const {
    Builder& b = t_.b;
    if (!isForWriting_ || isSure() || !isShared())
      return ir::createOffset(b, b.CreatePtrAdd(variable_->base, offset_), variable_->start + field);
    if (!t_.discardOffset) t_.discardOffset = reserveWorkgroupMemory(t_, kLargestScalar);
    Scalar offset = b.CreateAdd(offset_, t_.i32(variable_->start + field));
    return b.CreatePtrAdd(variable_->base, b.CreateSelect(isInside_, offset, t_.i32(*t_.discardOffset)));
  }

  Scalar orZero(Scalar read) const {
    return isSure() ? read
                    : t_.b.CreateSelect(isInside_, read, llvm::Constant::getNullValue(read->getType()));
  }

  // A private variable whose address is never chosen at run time can stay in registers.
  Scalar orUnchanged(Scalar value, uint64_t field) const {
    if (isSure() || isShared()) return value;
    return t_.b.CreateSelect(isInside_, value,
                             t_.b.CreateAlignedLoad(value->getType(), address(field), alignment(field)));
  }

 private:
  Translator& t_;
  const Variable* variable_;
  bool isForWriting_;
  Scalar offset_;
  Scalar isInside_;
  llvm::Align alignment_;
};

Access accessTo(Translator& t, const llvm::Value* pointer, llvm::Type* type, bool isForWriting) {
  return {t, t.meaningOf(pointer), t.layout.sizeOf(type), t.layout.alignmentOf(type), isForWriting};
}

Meaning load(Translator& t, const llvm::LoadInst& load) {
  if (Meaning source = t.meaningOf(load.getPointerOperand()); source.resource) return source;
  Access access = accessTo(t, load.getPointerOperand(), load.getType(), false);
  LeafTypes types = leafTypesOf(load.getType());
  Leaves leaves;
  for (auto [type, field] : llvm::zip(types, t.layout.offsetsOf(load.getType()))) {
    Scalar read = t.b.CreateAlignedLoad(t.layout.stored(type), access.address(field), access.alignment(field),
                                        access.isShared() && !load.isSimple());
    leaves.push_back(access.orZero(MemoryLayout::fromStored(t.b, read, type)));
  }
  return leaves;
}

void store(Translator& t, const llvm::StoreInst& store) {
  const llvm::Value* value = store.getValueOperand();
  llvm::Type* type = value->getType();
  Access access = accessTo(t, store.getPointerOperand(), type, true);
  // This is how DXC starts and ends the life of a variable, and how it copies a field that was never written.
  if (llvm::isa<llvm::UndefValue>(value) && (type->isAggregateType() || t.wantsChecks())) return;
  if (llvm::isa<llvm::ConstantAggregateZero>(value) && type->isAggregateType() && access.isSure()) {
    t.b.CreateMemSet(access.address(), t.b.getInt8(0), t.layout.sizeOf(type), access.alignment());
    return;
  }
  Leaves leaves = t.numbers(value);
  for (auto [leaf, field] : llvm::zip(leaves, t.layout.offsetsOf(type))) {
    Scalar stored = access.orUnchanged(t.layout.toStored(t.b, leaf), field);
    t.b.CreateAlignedStore(stored, access.address(field), access.alignment(field),
                           access.isShared() && !store.isSimple());
  }
}

Access atomicAccess(Translator& t, const llvm::Value* pointer, llvm::Type* type) {
  require(type->isIntegerTy(32) || type->isIntegerTy(64), "it takes a 32- or 64-bit integer");
  Access access = accessTo(t, pointer, type, true);
  require(access.isShared(), "it takes groupshared memory");
  return access;
}

Scalar modify(Translator& t, const llvm::AtomicRMWInst& update) {
  if (update.getOperation() == llvm::AtomicRMWInst::Nand || update.getOperation() > llvm::AtomicRMWInst::UMin)
    refuse(llvm::AtomicRMWInst::getOperationName(update.getOperation()).str());
  Access access = atomicAccess(t, update.getPointerOperand(), update.getType());
  Scalar operand = t.scalar(update.getValOperand());
  return access.orZero(t.b.CreateAtomicRMW(update.getOperation(), access.address(), operand,
                                           access.alignment(), AtomicOrdering::Monotonic,
                                           workgroupScope(t.b)));
}

Leaves compareExchange(Translator& t, const llvm::AtomicCmpXchgInst& exchange) {
  Access access = atomicAccess(t, exchange.getPointerOperand(), exchange.getNewValOperand()->getType());
  Scalar expected = t.scalar(exchange.getCompareOperand());
  Scalar desired = t.scalar(exchange.getNewValOperand());
  Scalar outcome =
      t.b.CreateAtomicCmpXchg(access.address(), expected, desired, access.alignment(),
                              AtomicOrdering::Monotonic, AtomicOrdering::Monotonic, workgroupScope(t.b));
  Scalar found = access.orZero(t.b.CreateExtractValue(outcome, 0));
  return {found, t.b.CreateICmpEQ(found, expected)};
}

uint64_t alignmentOf(const Meaning& pointer) { return std::gcd(pointer.bounds.multipleOf, kWord); }

Scalar addressOfAll(Translator& t, const Meaning& pointer, bool isForWriting) {
  require(pointer.variable->space != Space::Workgroup && pointer.bounds.extent,
          "its data is not in a private variable");
  return Access(t, pointer, pointer.bounds.extent, alignmentOf(pointer), isForWriting).address();
}

}  // namespace

Meaning globalVariable(Translator& t, const llvm::GlobalVariable& variable) {
  t.spend(t.metadata.resources.size() / 16);
  for (const DeclaredResource& resource : t.metadata.resources)
    if (resource.symbol.variable == &variable) return {resource.declaration, t.i32(0)};
  if (variable.getAddressSpace() == kGroupsharedSpace) return groupsharedVariable(t, variable.getValueType());
  require(variable.hasInitializer(), "variable ", plainName(variable.getName()), " has no definition");
  const llvm::Constant& contents = *variable.getInitializer();
  uint64_t size = t.layout.sizeOf(variable.getValueType());
  if (variable.isConstant())
    return pointerTo(t, {Space::ReadOnly, tableOf(t, contents), size, kLargestScalar});
  Meaning pointer = privateVariable(t, variable.getValueType());
  if (!t.layout.stored(contents)->isNullValue())
    t.inPrologue([&] {
      t.b.CreateMemCpy(pointer.variable->base, llvm::Align(kWord), tableOf(t, contents), llvm::Align(kWord),
                       size);
    });
  return pointer;
}

Meaning localVariable(Translator& t, const llvm::AllocaInst& variable) {
  if (variable.isArrayAllocation()) refuse("a count of elements");
  Meaning pointer = privateVariable(t, variable.getAllocatedType());
  t.variables.back().startsUnwritten = t.wantsChecks();
  return pointer;
}

Meaning parameterVariable(Translator& t, Parameter parameter, uint64_t size) {
  require(size <= kMaxPrivateMemory, "the payload has more than ", kMaxPrivateMemory, " bytes");
  t.function.addDereferenceableParamAttr(unsigned(parameter), size);
  return pointerTo(t, {parameter == Parameter::HitAttributes ? Space::ReadOnly : Space::Private,
                       t.function.getArg(unsigned(parameter)), size, kWord});
}

Meaning advance(Translator& t, Meaning pointer, const llvm::GEPOperator& steps) {
  require(steps.getType()->isPointerTy() && !pointer.isNumbers(), "it takes a pointer to a variable");
  if (pointer.resource) return elementOfResource(t, pointer, steps);
  llvm::Type* whole = nullptr;
  for (auto step = llvm::gep_type_begin(steps); step != llvm::gep_type_end(steps); ++step) {
    Scalar index = indexAt(t, step);
    if (llvm::StructType* structure = step.getStructTypeOrNull())
      move(t, pointer, t.i32(1), 1,
           t.layout.offsetOf(structure, llvm::cast<llvm::ConstantInt>(index)->getZExtValue()));
    else if (whole)
      enterArray(t, pointer, index, whole, steps.isInBounds());
    else
      move(t, pointer, index, UINT32_MAX, t.layout.sizeOf(step.getIndexedType()));
    whole = step.getIndexedType();
    pointer.bounds.extent = t.layout.sizeOf(whole);
  }
  return pointer;
}

Meaning access(Translator& t, const llvm::Instruction& instruction) {
  if (const auto* read = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return load(t, *read);
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) return modify(t, *update);
  if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return compareExchange(t, *exchange);
  store(t, llvm::cast<llvm::StoreInst>(instruction));
  return {};
}

Copy copyOf(Translator& t, const Meaning& pointer) {
  Scalar source = addressOfAll(t, pointer, false);
  uint64_t size = alignUp(pointer.bounds.extent, kWord);
  Scalar copy = t.allocateZeroed(size, kLargestScalar);
  t.b.CreateMemCpy(copy, llvm::Align(kWord), source, llvm::Align(alignmentOf(pointer)),
                   pointer.bounds.extent);
  return {copy, size};
}

void lend(Translator& t, const Meaning& pointer, const std::function<void(Scalar)>& action) {
  bool isWhole = pointer.bounds.most == 0 && pointer.bounds.extent == pointer.variable->size;
  if (isWhole && pointer.variable->space == Space::Private) {
    if (pointer.variable->startsUnwritten)
      t.inPrologue([&] { ir::createOp(t.b, ir::Op::CheckUnwritten, pointer.variable->base); });
    return action(pointer.variable->base);
  }
  Scalar target = addressOfAll(t, pointer, true);
  Scalar copy = copyOf(t, pointer).address;
  action(copy);
  t.b.CreateMemCpy(target, llvm::Align(alignmentOf(pointer)), copy, llvm::Align(kWord),
                   pointer.bounds.extent);
}

}  // namespace rl::dxil
