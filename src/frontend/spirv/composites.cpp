// Instructions that only move leaves about.
#include "frontend/spirv/checks.h"
#include "frontend/spirv/constants.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"

namespace rl::spirv {
namespace {

// The part that the literal indices from `firstWord` on lead to.
Part follow(Translator& t, const Type& whole, unsigned firstWord) {
  Part found{&whole, 0, 0};
  for (uint32_t index : t.instruction().wordsFrom(firstWord)) {
    Part part = found.type->part(index);
    require(index < found.type->count, "index ", index, " is past the end of type %", found.type->id);
    found = {part.type, found.offset + part.offset, found.firstLeaf + part.firstLeaf};
  }
  return found;
}

Pointer within(Pointer whole, const Part& part) {
  whole.pointee = part.type;
  whole.offset += part.offset;
  return whole;
}

Value extract(Translator& t) {
  Value whole = t.value(3);
  Part part = follow(t, *whole.type, 4);
  if (whole.type->isLarge() && t.isInPrologue()) return extractFromTable(t, whole, part);
  if (whole.type->isLarge()) return load(t, within(memoryOf(whole), part));
  return {part.type, Leaves(llvm::ArrayRef(whole.leaves).slice(part.firstLeaf, part.type->scalarCount))};
}

// Buffers hold booleans as integers. glslang 12 sometimes copies such a structure without converting them.
Value withResultBooleans(Translator& t, Value value) {
  const Type& type = t.resultType();
  if (value.type->isLarge() || value.leaves.size() != type.scalarCount) return value;
  for (auto [leaf, wanted] : llvm::zip(value.leaves, type.leaves)) {
    if (leaf->getType()->isIntegerTy(32) && wanted->isIntegerTy(1)) leaf = t.b.CreateIsNotNull(leaf);
    if (leaf->getType()->isIntegerTy(1) && wanted->isIntegerTy(32)) leaf = t.b.CreateZExt(leaf, wanted);
  }
  return {type.hasLeaves(value.leaves) ? &type : value.type, value.leaves};
}

Value insert(Translator& t) {
  Value whole = t.value(4);
  Part part = follow(t, *whole.type, 5);
  Value object = t.value(3, *part.type);
  if (whole.type->isLarge() && t.isInPrologue()) return insertInTable(t, whole, part, object);
  if (whole.type->isLarge()) {
    whole = load(t, memoryOf(whole));
    store(t, within(memoryOf(whole), part), object);
  } else {
    llvm::copy(object.leaves, whole.leaves.begin() + part.firstLeaf);
  }
  return whole;
}

// Whether a dynamic index, once clamped, picks this component.
Scalar picks(Translator& t, Scalar index, size_t component, size_t count) {
  return t.b.CreateICmp(component + 1 < count ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_UGE, index,
                        t.i32(component));
}

Scalar extractDynamic(Translator& t) {
  Leaves vector = t.numbers(3, Number::Any);
  Scalar index = t.index(4);
  Scalar result = vector[0];
  for (size_t i = 1; i < vector.size(); ++i)
    result = t.b.CreateSelect(picks(t, index, i, vector.size()), vector[i], result);
  if (Scalar isAllowed = checkComponent(t, index, vector.size()))
    result = t.b.CreateSelect(isAllowed, result, llvm::Constant::getNullValue(result->getType()));
  return result;
}

Leaves insertDynamic(Translator& t) {
  Leaves vector = t.numbers(3, Number::Any);
  Scalar object = t.scalar(4, vector[0]->getType());
  Scalar index = t.index(5);
  Scalar isAllowed = checkComponent(t, index, vector.size());
  for (auto [i, leaf] : llvm::enumerate(vector)) {
    Scalar isPicked = picks(t, index, i, vector.size());
    leaf = t.b.CreateSelect(isAllowed ? t.b.CreateAnd(isPicked, isAllowed) : isPicked, object, leaf);
  }
  return vector;
}

Leaves shuffle(Translator& t) {
  constexpr uint32_t kUndefined = ~0u;
  Leaves first = t.numbers(3, Number::Any);
  Leaves both = join(first, t.numbers(4, Number::Any));
  Leaves result;
  for (uint32_t component : t.instruction().wordsFrom(5)) {
    require(component < both.size() || component == kUndefined, "there is no component ", component);
    result.push_back(component == kUndefined ? llvm::Constant::getNullValue(both[0]->getType())
                                             : both[component]);
  }
  return result;
}

Value select(Translator& t) {
  const Type& type = t.resultType();
  Leaves conditions = t.numbers(3, Number::Bool);
  if (conditions.size() == 1) conditions.assign(type.leaves.size(), conditions[0]);
  require(conditions.size() == type.leaves.size(), "the condition has the wrong number of components");
  Value chosen = t.value(4, type);
  Value other = t.value(5, type);
  return {&type,
          mapLeaves([&](Scalar condition, Scalar x, Scalar y) { return t.b.CreateSelect(condition, x, y); },
                    conditions, chosen.leaves, other.leaves)};
}

}  // namespace

Value construct(Translator& t) {
  const Type& type = t.resultType();
  Value whole{&type};
  if (type.kind == Kind::Vector) {
    for (unsigned word = 3; word < t.size(); ++word) whole.leaves.append(t.leavesOf(word, type.leaves[0], 0));
    require(whole.leaves.size() == type.count, "the number of components is wrong");
    return whole;
  }
  require(type.isComposite() && t.size() == uint64_t(type.count) + 3, "the number of constituents is wrong");
  llvm::SmallVector<Value> parts;
  for (uint32_t i = 0; i < type.count; ++i) parts.push_back(t.value(3 + i, *type.part(i).type));
  if (!type.isLarge()) {
    for (const Value& part : parts) whole.leaves.append(part.leaves);
  } else if (llvm::all_of(parts, isConstant)) {
    whole.leaves = {tableOf(t, type, parts)};
  } else {
    whole.leaves = {allocate(t, type).base};
    for (auto [i, part] : llvm::enumerate(parts)) store(t, within(memoryOf(whole), type.part(i)), part);
  }
  return whole;
}

bool translateComposite(Translator& t) {
  switch (t.opcode()) {
    case Op::OpUndef:
      // A runtime array may be undefined, though nothing can use such a value.
      if (t.resultType().size < kUnbounded) t.define(zeroOf(t, t.resultType()));
      break;
    case Op::OpCopyObject:
    case Op::OpExpectKHR:
      t.defineAs(t.word(3));
      break;
    case Op::OpCopyLogical:
      t.define(withResultBooleans(t, t.value(3)));
      break;
    case Op::OpAssumeTrueKHR:
      break;
    case Op::OpCompositeConstruct:
      t.define(construct(t));
      break;
    case Op::OpCompositeExtract:
      t.define(withResultBooleans(t, extract(t)));
      break;
    case Op::OpCompositeInsert:
      t.define(insert(t));
      break;
    case Op::OpVectorExtractDynamic:
      t.define(extractDynamic(t));
      break;
    case Op::OpVectorInsertDynamic:
      t.define(insertDynamic(t));
      break;
    case Op::OpVectorShuffle:
      t.define(shuffle(t));
      break;
    case Op::OpSelect:
      t.define(select(t));
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace rl::spirv
