#include "cpu/codegen/progressions.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/word_access.h"
#include "ir/ops.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rl::cpu {
namespace {

// Any row of such steps spans less than half the range of 32 bits. Larger ones come from hashes.
constexpr int64_t kLargestStep = 1 << 16;
// A clamp this far out only guards against overflow, and not even idle lanes reach it.
constexpr uint64_t kDistantLimit = 1 << 20;
constexpr unsigned kRememberedTerms = 4;

bool canProgress(Type* type) { return type->isIntegerTy(32) || type->isIntegerTy(64) || type->isPointerTy(); }

std::optional<int64_t> offsetInFrame(Instruction& access) {
  auto [base, offset] = splitAddress(access);
  return base == access.getFunction()->getArg(kFrameParameter) ? std::optional(offset) : std::nullopt;
}

std::optional<int64_t> constantFactor(Instruction& instruction) {
  const APInt* operand = nullptr;
  if (match(&instruction, m_Shl(m_Value(), m_APInt(operand))) && operand->ult(32))
    return int64_t{1} << operand->getZExtValue();
  if (match(&instruction, m_Mul(m_Value(), m_APInt(operand))) && operand->isSignedIntN(32))
    return operand->getSExtValue();
  return std::nullopt;
}

bool isAlike(Value* first, Value* second) {
  auto *x = dyn_cast<Instruction>(first), *y = dyn_cast<Instruction>(second);
  return first == second || (x && y && x->isIdenticalTo(y));
}

// Whether `term` is one of a conjunction's last few. Two comparisons may have operands of their own.
bool hasTerm(Value* conjunction, Value* term, unsigned depth = 0) {
  Value *earlier = nullptr, *last = nullptr;
  if (conjunction == term) return true;
  if (match(conjunction, m_LogicalAnd(m_Value(earlier), m_Value(last))))
    return depth < kRememberedTerms && (hasTerm(last, term, depth + 1) || hasTerm(earlier, term, depth + 1));
  auto *x = dyn_cast<ICmpInst>(conjunction), *y = dyn_cast<ICmpInst>(term);
  return x && y && x->getPredicate() == y->getPredicate() &&
         llvm::equal(x->operand_values(), y->operand_values(), isAlike);
}

}  // namespace

std::optional<Progression> Progressions::of(Value* value) const {
  if (!rowLanes_) return std::nullopt;
  if (!divergence_.varies(value))
    return Progression{0, SmallVector<Value*, 2>(rows(), values_.get(value)), builder_.getTrue()};
  auto entry = found_.find(value);
  return entry == found_.end() ? std::nullopt : std::optional(entry->second);
}

std::optional<int64_t> Progressions::stepOf(Value* value) const {
  std::optional<Progression> progression = of(value);
  return progression ? std::optional(progression->step) : std::nullopt;
}

// For an instruction that can be applied to the starts of its operands.
std::optional<int64_t> Progressions::exactStep(Instruction& instruction) const {
  if (!isa<BinaryOperator, GetElementPtrInst, CastInst, FreezeInst>(instruction) || instruction.isIntDivRem())
    return std::nullopt;
  SmallVector<int64_t, 2> steps;
  for (Value* operand : instruction.operand_values()) {
    std::optional<int64_t> step = stepOf(operand);
    if (!step) return std::nullopt;
    steps.push_back(*step);
  }
  if (all_of(steps, [](int64_t step) { return step == 0; })) return 0;
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) return steps[0] + steps[1];
  if (instruction.getOpcode() == Instruction::Sub) return steps[0] - steps[1];
  if (std::optional<int64_t> factor = constantFactor(instruction)) return steps[0] * *factor;
  if (isa<TruncInst, FreezeInst>(instruction) ||
      (isa<CastInst>(instruction) && cast<CastInst>(instruction).isNoopCast(instruction.getDataLayout())))
    return steps[0];
  auto* address = dyn_cast<GetElementPtrInst>(&instruction);
  if (!address || steps.size() != 2 || (steps[1] && !address->getOperand(1)->getType()->isIntegerTy(64)))
    return std::nullopt;
  return steps[0] +
         steps[1] * int64_t(address->getDataLayout().getTypeAllocSize(address->getSourceElementType()));
}

std::optional<int64_t> Progressions::guessedStep(Instruction& instruction) const {
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    std::optional<int64_t> offset = offsetInFrame(*load);
    return offset && spills_.contains(*offset) ? std::optional(spills_.at(*offset)) : std::nullopt;
  }
  if (match(&instruction, m_CombineOr(m_IDiv(m_Value(), m_Value()), m_Shr(m_Value(), m_Value())))) {
    // Unless this undoes a product, it finds the row of a linear index.
    const APInt* shift = nullptr;
    std::optional<int64_t> step = stepOf(instruction.getOperand(0));
    bool isByConstant = match(&instruction, m_Shr(m_Value(), m_APInt(shift))) && shift->ult(32);
    return step ? std::optional(isByConstant ? *step >> shift->getZExtValue() : 0) : std::nullopt;
  }
  if (!isa<PHINode, SelectInst, MinMaxIntrinsic>(instruction) &&
      instruction.getOpcode() != Instruction::And && !instruction.isIntDivRem())
    return std::nullopt;
  // Most often all lanes take after the same operand. A phi's back edges are not known yet.
  std::optional<int64_t> guess;
  for (Value* operand : instruction.operand_values()) {
    if (operand->getType() != instruction.getType() || isa<Function>(operand)) continue;
    if (isa<Instruction>(operand) && !values_.has(operand)) continue;
    std::optional<int64_t> step = stepOf(operand);
    if (!step) return std::nullopt;
    if (!guess || *guess == 0) guess = step;
  }
  return guess;
}

// Of a product or a sum with a constant.
std::optional<uint64_t> Progressions::ceilingOf(Instruction& instruction) const {
  std::optional<uint64_t> ceiling = of(instruction.getOperand(0))->ceiling;
  if (!ceiling || !instruction.getType()->isIntegerTy(32)) return std::nullopt;
  std::optional<int64_t> factor = constantFactor(instruction);
  uint64_t term = 0;
  if (factor <= 0 && !match(&instruction, m_AddLike(m_Value(), m_ConstantInt(term)))) return std::nullopt;
  uint64_t result = *ceiling * factor.value_or(1) + term;
  return result <= UINT32_MAX ? std::optional(result) : std::nullopt;
}

void Progressions::noteSpill(StoreInst& store) {
  std::optional<int64_t> offset = offsetInFrame(store), step = stepOf(store.getValueOperand());
  if (offset && step)
    spills_[*offset] = *step;
  else if (offset)
    spills_.erase(*offset);
}

void Progressions::require(Progression& progression, Value* condition) {
  if (match(condition, m_One()) || hasTerm(progression.holds, condition)) return;
  // Where one condition fails, the operands of the next may be poison.
  progression.holds =
      match(progression.holds, m_One()) ? condition : builder_.CreateLogicalAnd(progression.holds, condition);
}

Value* Progressions::holdsInActiveLanes(Value* condition, Value* mask) {
  return builder_.CreateNot(
      builder_.anyLane(builder_.CreateAnd(mask, builder_.CreateNot(builder_.CreateFreeze(condition)))));
}

SmallVector<Value*, 2> Progressions::requireOrder(Progression& progression, bool isSigned) {
  if (progression.step == 0) return progression.starts;
  SmallVector<Value*, 2> highest;
  for (Value* low : progression.starts) {
    Value* high =
        builder_.CreateAdd(low, ConstantInt::getSigned(low->getType(), progression.step * (rowLanes_ - 1)));
    if (progression.step < 0) std::swap(low, high);
    if (isSigned || !progression.ceiling)
      require(progression, builder_.CreateICmp(isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, low, high));
    highest.push_back(high);
  }
  return highest;
}

// The first lane of a row may be idle, so the instruction's flags need not hold for a start.
Progression Progressions::onStarts(Instruction& instruction, int64_t step) {
  Progression result{step, {}, builder_.getTrue(), ceilingOf(instruction)};
  for (Value* operand : instruction.operand_values()) require(result, of(operand)->holds);
  for (unsigned row : seq(rows())) {
    Instruction* copy = instruction.clone();
    if (match(copy, m_DisjointOr(m_Value(), m_Value()))) {
      copy->deleteValue();
      copy = BinaryOperator::CreateAdd(instruction.getOperand(0), instruction.getOperand(1));
    }
    for (Use& operand : copy->operands()) operand.set(of(operand)->starts[row]);
    copy->dropPoisonGeneratingAnnotations();
    result.starts.push_back(builder_.Insert(copy));
  }
  return result;
}

Progression Progressions::extend(CastInst& extension, Progression narrow) {
  // Where no active lane is negative, the start is at worst a little below zero.
  bool isNonNegative = isa<ZExtInst>(extension) && extension.hasNonNeg() && narrow.step > 0;
  bool isSigned = isNonNegative || isa<SExtInst>(extension);
  if (!isNonNegative) requireOrder(narrow, isSigned);
  for (Value*& start : narrow.starts) start = builder_.CreateIntCast(start, extension.getType(), isSigned);
  narrow.ceiling.reset();
  return narrow;
}

// Most often a check of bounds, which all lanes pass.
Progression Progressions::choose(SelectInst& select, Progression chosen, Value* mask) {
  Value *index = nullptr, *limit = nullptr;
  if (match(select.getCondition(), m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(index), m_Value(limit))) &&
      index->getType()->isIntegerTy(32) && of(index) && !divergence_.varies(limit)) {
    Progression indices = *of(index);
    require(chosen, indices.holds);
    indices.holds = chosen.holds;
    for (Value* highest : requireOrder(indices, false))
      require(indices, builder_.CreateICmpULT(highest, values_.get(limit)));
    chosen.holds = indices.holds;
  } else {
    require(chosen, holdsInActiveLanes(values_.wide(select.getCondition()), mask));
  }
  return chosen;
}

Value* Progressions::failsInEveryLane(ICmpInst& comparison) {
  std::optional<Progression> left = of(comparison.getOperand(0));
  Value* limit = comparison.getOperand(1);
  if (comparison.getPredicate() != CmpInst::ICMP_ULT || !limit->getType()->isIntegerTy(32) ||
      divergence_.varies(limit) || !left || left->step < 0)
    return nullptr;
  requireOrder(*left, false);
  for (Value* lowest : left->starts) require(*left, builder_.CreateICmpUGE(lowest, values_.get(limit)));
  return left->holds;
}

Progression Progressions::unclamped(Progression index, uint64_t limit) {
  uint64_t lastStart = limit - std::min<uint64_t>(limit, index.step * (rowLanes_ - 1));
  for (Value* start : index.starts)
    require(index, builder_.CreateICmpULT(start, ConstantInt::get(start->getType(), lastStart)));
  index.ceiling = limit - 1;
  return index;
}

Progression Progressions::measure(Instruction& instruction, int64_t step, Value* mask) {
  Value* lanes = builder_.CreateFreeze(values_.get(&instruction));
  SmallVector<int> firsts;
  SmallVector<Constant*> rises;
  Type* integer = instruction.getType()->isPointerTy() ? builder_.getInt64Ty() : instruction.getType();
  for (unsigned lane : seq(builder_.lanes())) {
    firsts.push_back(lane - lane % rowLanes_);
    rises.push_back(ConstantInt::getSigned(integer, step * (lane % rowLanes_)));
  }
  Value* numbers = builder_.CreatePtrToInt(lanes, builder_.vectorOf(integer));
  Value* expected =
      builder_.CreateAdd(builder_.CreateShuffleVector(numbers, firsts), ConstantVector::get(rises));
  Progression result{
      step, {}, holdsInActiveLanes(builder_.toWide(builder_.CreateICmpEQ(numbers, expected)), mask)};
  for (unsigned row : seq(rows()))
    result.starts.push_back(builder_.CreateExtractElement(lanes, row * rowLanes_));
  return result;
}

std::optional<Progression> Progressions::derive(Instruction& instruction, Value* mask) {
  if (ir::opOf(instruction) == ir::Op::SubgroupLane) {
    Progression lanes{1, {}, builder_.getTrue()};
    for (unsigned row : seq(rows())) lanes.starts.push_back(builder_.getInt32(row * rowLanes_));
    return lanes;
  }
  if (isa<ZExtInst, SExtInst>(instruction)) {
    std::optional<Progression> narrow = of(instruction.getOperand(0));
    return narrow ? std::optional(extend(cast<CastInst>(instruction), *narrow)) : std::nullopt;
  }
  auto* select = dyn_cast<SelectInst>(&instruction);
  if (select && divergence_.varies(select->getCondition()) && !divergence_.varies(select->getFalseValue()) &&
      of(select->getTrueValue()))
    return choose(*select, *of(select->getTrueValue()), mask);
  Value* index = nullptr;
  uint64_t limit = 0;
  if (match(&instruction, m_UMin(m_Value(index), m_ConstantInt(limit))) && limit >= kDistantLimit &&
      stepOf(index) >= 0)
    return unclamped(*of(index), limit);
  if (std::optional<int64_t> step = exactStep(instruction))
    return std::abs(*step) <= kLargestStep ? std::optional(onStarts(instruction, *step)) : std::nullopt;
  if (std::optional<int64_t> step = guessedStep(instruction)) return measure(instruction, *step, mask);
  return std::nullopt;
}

void Progressions::follow(Instruction& instruction, Value* mask) {
  if (!rowLanes_ || !divergence_.varies(&instruction)) return;
  if (auto* store = dyn_cast<StoreInst>(&instruction)) return noteSpill(*store);
  if (!canProgress(instruction.getType())) return;
  if (std::optional<Progression> progression = derive(instruction, mask)) found_[&instruction] = *progression;
}

}  // namespace rl::cpu
