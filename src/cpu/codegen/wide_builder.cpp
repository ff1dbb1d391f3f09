#include "cpu/codegen/wide_builder.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace rl::cpu {
namespace {

// Code that is repeated in more rare paths than this would cost too much time to compile.
constexpr size_t kMostCopies = 3;

bool isScalar(Type* type) { return VectorType::isValidElementType(type); }

SmallVector<Type*> membersOf(Type* type) {
  if (auto* structure = dyn_cast<StructType>(type)) return to_vector(structure->elements());
  uint64_t count =
      type->isArrayTy() ? type->getArrayNumElements() : cast<FixedVectorType>(type)->getNumElements();
  return SmallVector<Type*>(count, type->getContainedType(0));
}

}  // namespace

Type* WideBuilder::wideType(Type* type) {
  if (isScalar(type)) return vectorOf(type->isIntegerTy(1) && !shape_.hasMaskRegisters ? getInt32Ty() : type);
  SmallVector<Type*> members = membersOf(type);
  for (Type*& member : members) member = wideType(member);
  return StructType::get(getContext(), members);
}

AllocaInst* WideBuilder::createVariable(Type* type, const Twine& name) {
  return IRBuilder<>(entry_, entry_->begin()).CreateAlloca(type, nullptr, name);
}

BasicBlock* WideBuilder::createBlock(const Twine& name) {
  return BasicBlock::Create(getContext(), name, entry_->getParent());
}

Value* WideBuilder::toWide(Value* vector) {
  Type* element = vector->getType()->getScalarType();
  return element->isIntegerTy(1) ? CreateSExt(vector, wideType(element)) : vector;
}

Value* WideBuilder::toCondition(Value* mask) {
  if (shape_.hasMaskRegisters) return mask;
  auto* extended = dyn_cast<SExtInst>(mask);
  if (extended && extended->getParent() == GetInsertBlock()) return extended->getOperand(0);
  return CreateIsNeg(mask);
}

Value* WideBuilder::member(Value* aggregate, unsigned index) {
  return aggregate->getType()->isVectorTy() ? CreateExtractElement(aggregate, index)
                                            : CreateExtractValue(aggregate, index);
}

Value* WideBuilder::splat(Value* scalar) {
  Type* type = wideType(scalar->getType());
  if (type->isVectorTy()) return CreateVectorSplat(lanes(), CreateSExt(scalar, type->getScalarType()));
  Value* wide = PoisonValue::get(type);
  for (unsigned i : seq(type->getStructNumElements()))
    wide = CreateInsertValue(wide, splat(member(scalar, i)), i);
  return wide;
}

Value* WideBuilder::blend(Value* mask, Value* chosen, Value* other) {
  if (chosen->getType()->isVectorTy()) return CreateSelect(toCondition(mask), chosen, other);
  for (unsigned i : seq(chosen->getType()->getStructNumElements()))
    other = CreateInsertValue(other, blend(mask, member(chosen, i), member(other, i)), i);
  return other;
}

Value* WideBuilder::extractLane(Value* wide, Type* type, Value* lane) {
  if (isScalar(type)) return CreateTrunc(CreateExtractElement(wide, lane), type);
  Value* scalar = PoisonValue::get(type);
  for (auto [i, memberType] : enumerate(membersOf(type))) {
    Value* part = extractLane(member(wide, i), memberType, lane);
    scalar = type->isVectorTy() ? CreateInsertElement(scalar, part, i) : CreateInsertValue(scalar, part, i);
  }
  return scalar;
}

Value* WideBuilder::insertLane(Value* wide, Value* scalar, Value* lane) {
  Type* type = wide->getType();
  if (type->isVectorTy()) return CreateInsertElement(wide, CreateSExt(scalar, type->getScalarType()), lane);
  for (unsigned i : seq(type->getStructNumElements()))
    wide = CreateInsertValue(wide, insertLane(member(wide, i), member(scalar, i), lane), i);
  return wide;
}

Constant* WideBuilder::laneNumbers(IntegerType* type, uint64_t scale) const {
  SmallVector<Constant*> numbers;
  for (unsigned lane : seq(lanes())) numbers.push_back(ConstantInt::get(type, lane * scale));
  return ConstantVector::get(numbers);
}

Value* WideBuilder::maskToBits(Value* mask) {
  return CreateZExt(CreateBitCast(toCondition(mask), getIntNTy(lanes())), getInt32Ty());
}

// Two vectors of words are quicker to combine than to pack.
Value* WideBuilder::anyLane(Value* mask) {
  constexpr unsigned kHalf = 8;
  if (shape_.hasMaskRegisters || lanes() <= kHalf) return CreateIsNotNull(maskToBits(mask));
  auto half = [&](unsigned first) {
    return CreateShuffleVector(mask, createSequentialMask(first, kHalf, 0));
  };
  return CreateIsNotNull(CreateBitCast(CreateIsNeg(CreateOr(half(0), half(kHalf))), getIntNTy(kHalf)));
}

Value* WideBuilder::bitsToMask(Value* bits) {
  return toWide(CreateBitCast(CreateTrunc(bits, getIntNTy(lanes())), vectorOf(getInt1Ty())));
}

WideBuilder::Values WideBuilder::branch(Value* condition, function_ref<Values()> usual,
                                        function_ref<Values()> rare) {
  if (condition == getTrue()) return usual();
  BasicBlock *usualBlock = createBlock("usual"), *rareBlock = createBlock("rare"),
             *after = createBlock("joined");
  CreateCondBr(condition, usualBlock, rareBlock, MDBuilder(getContext()).createLikelyBranchWeights());
  rareBlocks_.insert(rareBlock);
  Values joined;
  for (auto [block, body] : {std::pair(usualBlock, usual), std::pair(rareBlock, rare)}) {
    SetInsertPoint(block);
    for (auto [index, value] : enumerate(body())) {
      if (index == joined.size()) joined.push_back(PHINode::Create(value->getType(), 2, "", after));
      cast<PHINode>(joined[index])->addIncoming(value, GetInsertBlock());
    }
    CreateBr(after);
  }
  SetInsertPoint(after);
  return joined;
}

// LLVM sinks only what has its users in one block.
void WideBuilder::sinkIntoRareBlocks() {
  if (rareBlocks_.empty()) return;
  for (BasicBlock* block : post_order(entry_)) {
    if (rareBlocks_.contains(block)) continue;
    for (Instruction& instruction : make_early_inc_range(reverse(*block))) {
      if (!instruction.getType()->isVectorTy() || isa<PHINode>(instruction) ||
          instruction.mayReadOrWriteMemory())
        continue;
      SmallSetVector<BasicBlock*, 4> places;
      for (User* user : instruction.users()) places.insert(cast<Instruction>(user)->getParent());
      if (places.size() > kMostCopies || !set_is_subset(places, rareBlocks_)) continue;
      for (BasicBlock* place : places) {
        Instruction* copy = instruction.clone();
        copy->insertBefore(place->begin());
        instruction.replaceUsesWithIf(
            copy, [&](Use& use) { return cast<Instruction>(use.getUser())->getParent() == place; });
      }
      instruction.eraseFromParent();
    }
  }
}

Value* WideBuilder::forEachLane(Value* mask, function_ref<Value*(Value*)> body) {
  Value* active = maskToBits(mask);
  BasicBlock* before = GetInsertBlock();
  BasicBlock* loop = createBlock("lane");
  CreateBr(loop);
  SetInsertPoint(loop);
  PHINode* remaining = CreatePHI(getInt32Ty(), 2, "remaining");
  Value* lane = CreateBinaryIntrinsic(Intrinsic::cttz, remaining, getTrue());
  Value* result = body(lane);
  if (!result->getType()->isVoidTy()) {
    PHINode* earlier = PHINode::Create(wideType(result->getType()), 2, "", loop->begin());
    result = insertLane(earlier, result, lane);
    earlier->addIncoming(Constant::getNullValue(earlier->getType()), before);
    earlier->addIncoming(result, loop);
  }
  Value* rest = CreateAnd(remaining, CreateSub(remaining, getInt32(1)));
  remaining->addIncoming(active, before);
  remaining->addIncoming(rest, loop);
  BasicBlock* after = createBlock("lanes.done");
  CreateCondBr(CreateIsNotNull(rest), loop, after);
  SetInsertPoint(after);
  return result;
}

}  // namespace rl::cpu
