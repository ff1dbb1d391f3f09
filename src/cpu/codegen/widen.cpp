#include "cpu/codegen/widen.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

#include <cmath>

#include "cpu/codegen/wide_atomics.h"
#include "ir/stage_inputs.h"

using namespace llvm;

namespace rl::cpu {
namespace {

constexpr size_t kMaxUnguardedInstructions = 8;

bool isOnScalars(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return VectorType::isValidElementType(instruction.getType()) &&
         all_of(call ? call->args() : instruction.operands(),
                [](const Use& operand) { return VectorType::isValidElementType(operand->getType()); });
}

bool isArithmetic(const Instruction& instruction) {
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, GetElementPtrInst, FreezeInst>(
             instruction) &&
         isOnScalars(instruction);
}

bool isHint(const Instruction& instruction) {
  return isa<AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(instruction) ||
         ir::opOf(instruction) == ir::Op::SubgroupBarrier;  // lanes in one vector are always in step
}

}  // namespace

bool Widener::isSafeWithoutLanes(BasicBlock& block) {
  auto body = make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator());
  return hasNItemsOrLess(body, kMaxUnguardedInstructions) && all_of(body, [](Instruction& instruction) {
           return isArithmetic(instruction) && !instruction.isIntDivRem();
         });
}

bool Widener::isRarelyEntered(const BasicBlock& block) {
  constexpr uint64_t kLeastOdds = 1 << 16;
  const BasicBlock* from = block.getSinglePredecessor();
  const auto* branch = from ? dyn_cast<BranchInst>(from->getTerminator()) : nullptr;
  uint64_t entering = 0, passing = 0;
  if (!branch || !branch->isConditional() || !extractBranchWeights(*branch, entering, passing)) return false;
  if (branch->getSuccessor(0) != &block) std::swap(entering, passing);
  return entering * kLeastOdds < passing;
}

void Widener::widen(BasicBlock& block, Value* mask) {
  mask_ = mask;
  memory_.startBlock(mask);
  for (PHINode& phi : block.phis()) progressions_.follow(phi, mask);
  for (Instruction* next = &*block.getFirstNonPHIIt(); !next->isTerminator(); next = next->getNextNode()) {
    builder_.SetCurrentDebugLocation(next->getDebugLoc());
    if (isHint(*next)) continue;
    if (auto* variable = dyn_cast<AllocaInst>(next))
      memory_.addVariable(*variable);
    else if (isa<LoadInst, StoreInst>(next) && divergence_.varies(next) && !next->isAtomic())
      next = widenAccesses(*next);
    else
      define(*next);
  }
}

void Widener::define(Instruction& instruction) {
  values_.set(&instruction, widenValue(instruction));
  progressions_.follow(instruction, mask_);
}

// Returns the last instruction that it dealt with.
Instruction* Widener::widenAccesses(Instruction& first) {
  SmallVector<Instruction*> run{&first};
  Instruction* last = &first;
  for (Instruction* next = first.getNextNode();; last = next, next = next->getNextNode()) {
    if (memory_.canMerge(first, *next))
      run.push_back(next);
    else if (isa<GetElementPtrInst>(next) && all_of(next->operand_values(), [&](Value* operand) {
               return isa<Constant>(operand) || values_.has(operand);
             }))
      define(*next);
    else
      break;
  }
  memory_.emit(run);
  for (Instruction* access : run) progressions_.follow(*access, mask_);
  return last;
}

// Flags and metadata held for the lanes that ran the instruction, and may not hold for idle ones.
Instruction* Widener::repeat(Instruction& instruction, function_ref<Value*(Use&)> operand) {
  SmallVector<Value*> operands;
  for (Use& use : instruction.operands()) operands.push_back(operand(use));
  Instruction* copy = instruction.clone();
  for (auto [index, value] : enumerate(operands)) copy->setOperand(index, value);
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
  return builder_.Insert(copy, instruction.getName());
}

Value* Widener::vector(Value* original) {
  Value* wide = values_.wide(original);
  return original->getType()->isIntegerTy(1) ? builder_.toCondition(wide) : wide;
}

Value* Widener::widenValue(Instruction& instruction) {
  if (ir::opOf(instruction)) return widenSubgroupOperation(cast<CallInst>(instruction));
  if (!divergence_.varies(&instruction))
    return repeat(instruction, [&](Use& use) { return values_.get(use); });
  if (instruction.isIntDivRem() && instruction.getType()->isIntegerTy(32) &&
      !isa<Constant>(instruction.getOperand(1)))
    return widenDivision(instruction);
  if (auto* atomic = dyn_cast<AtomicRMWInst>(&instruction))
    if (Value* wide = widenAtomic(*atomic)) return wide;
  if (auto* comparison = dyn_cast<ICmpInst>(&instruction))
    if (Value* wide = widenRareCondition(*comparison)) return wide;
  if (isArithmetic(instruction)) return widenArithmetic(instruction);
  if (auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return builder_.CreateExtractValue(values_.get(extract->getAggregateOperand()), extract->getIndices());
  if (Value* wide = calls_.widenUseOfResult(instruction)) return wide;
  if (callsGeneralRoutine(instruction)) return calls_.emit(cast<CallInst>(instruction), mask_);
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    if (Value* wide = widenIntrinsic(*intrinsic)) return wide;
  return builder_.forEachLane(mask_, [&](Value* lane) {
    return repeat(instruction, [&](Use& use) {
      return divergence_.varies(use) ? builder_.extractLane(values_.get(use), use->getType(), lane)
                                     : values_.get(use);
    });
  });
}

Value* Widener::widenSubgroupOperation(CallInst& call) {
  if (isa<ir::DerivativeOp>(call)) return widenDerivative(call);
  if (ir::opOf(call) == ir::Op::Never) return builder_.getFalse();
  if (ir::opOf(call) == ir::Op::SubgroupLane) return builder_.laneNumbers(builder_.getInt32Ty());
  if (ir::opOf(call) != ir::Op::SubgroupBallot && ir::opOf(call) != ir::Op::SubgroupShuffle) {
    call.getContext().emitError("no pass has lowered " + call.getCalledFunction()->getName());
    if (call.getType()->isVoidTy()) return nullptr;
    return PoisonValue::get(divergence_.varies(&call) ? builder_.wideType(call.getType()) : call.getType());
  }
  Value* value = values_.wide(call.getArgOperand(0));
  value = builder_.blend(mask_, value, Constant::getNullValue(value->getType()));
  if (ir::opOf(call) == ir::Op::SubgroupBallot) return builder_.maskToBits(value);

  Value* source = builder_.CreateAnd(values_.get(call.getArgOperand(1)), builder_.lanes() - 1);
  if (!divergence_.varies(&call)) return builder_.extractLane(value, call.getType(), source);
  Value* shuffled = PoisonValue::get(value->getType());
  for (unsigned lane : seq(builder_.lanes())) {
    Value* share = builder_.CreateExtractElement(value, builder_.CreateExtractElement(source, lane));
    shuffled = builder_.CreateInsertElement(shuffled, share, lane);
  }
  return shuffled;
}

Value* Widener::widenDerivative(CallInst& call) {
  const auto& derivative = cast<ir::DerivativeOp>(call);
  auto neighbours = [&](Value* wide, uint32_t step) {
    SmallVector<int> sources;
    for (unsigned lane : seq(builder_.lanes())) sources.push_back((lane & ~derivative.clearedBits()) + step);
    return builder_.CreateShuffleVector(wide, sources);
  };
  Value* value = values_.wide(derivative.value());
  Value *before = neighbours(value, 0), *hasBefore = neighbours(mask_, 0);
  Value* difference = builder_.CreateFSub(neighbours(value, derivative.step()), before);
  Value* hasBoth = builder_.CreateAnd(neighbours(mask_, derivative.step()), hasBefore);
  return builder_.blend(hasBoth, difference, Constant::getNullValue(value->getType()));
}

Value* Widener::widenArithmetic(Instruction& instruction) {
  bool isBoolean = instruction.getType()->isIntegerTy(1);
  bool staysWide = isa<SelectInst, FreezeInst>(instruction) || instruction.isBitwiseLogicOp();
  Instruction* wide = repeat(instruction, [&](Use& use) -> Value* {
    bool isCondition = isa<SelectInst>(instruction) && use.getOperandNo() == 0;
    if ((isCondition || isa<GetElementPtrInst>(instruction)) && !divergence_.varies(use))
      return values_.get(use);
    if (staysWide && !isCondition) return values_.wide(use);
    if (instruction.isIntDivRem() && use.getOperandNo() == 1 && !isa<Constant>(use))
      return builder_.blend(mask_, vector(use), ConstantInt::get(builder_.vectorOf(use->getType()), 1));
    return vector(use);
  });
  wide->mutateType(staysWide ? builder_.wideType(instruction.getType())
                             : builder_.vectorOf(instruction.getType()));
  return isBoolean && !staysWide ? builder_.toWide(wide) : wide;
}

// Null unless the comparison leads to a rare block, and scalars can tell that no lane goes there.
Value* Widener::widenRareCondition(ICmpInst& comparison) {
  auto* branch = comparison.hasOneUse() ? dyn_cast<BranchInst>(comparison.user_back()) : nullptr;
  if (!branch || !isRarelyEntered(*branch->getSuccessor(0))) return nullptr;
  Value* fails = progressions_.failsInEveryLane(comparison);
  if (!fails) return nullptr;
  Value* none = Constant::getNullValue(builder_.wideType(comparison.getType()));
  return builder_.branch(
      fails, [&] { return WideBuilder::Values{none}; },
      [&] { return WideBuilder::Values{widenArithmetic(comparison)}; })[0];
}

// Vector units divide no integers, but a double is close enough to any quotient of two words to truncate it.
Value* Widener::widenDivision(Instruction& division) {
  bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
  Value *dividend = vector(division.getOperand(0)), *divisor = vector(division.getOperand(1));
  auto real = [&](Value* words) {
    return builder_.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, words,
                               builder_.vectorOf(builder_.getDoubleTy()));
  };
  Value* quotient = builder_.CreateFreeze(  // an idle lane may divide by zero
      builder_.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI,
                          builder_.CreateFDiv(real(dividend), real(divisor)), dividend->getType()));
  if (is_contained({Instruction::SDiv, Instruction::UDiv}, division.getOpcode())) return quotient;
  return builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor));
}

// Null if each lane must lock memory.
Value* Widener::widenAtomic(AtomicRMWInst& atomic) {
  if (isWithinThread(atomic)) return memory_.emitUnlocked(atomic);
  if (divergence_.varies(atomic.getPointerOperand()) || !canCombine(atomic)) return nullptr;
  return combineAtomics(builder_, atomic, values_.get(atomic.getPointerOperand()),
                        values_.wide(atomic.getValOperand()), mask_);
}

// Null if there is no vector form.
Value* Widener::widenIntrinsic(IntrinsicInst& intrinsic) {
  Intrinsic::ID id = intrinsic.getIntrinsicID();
  if (!isTriviallyVectorizable(id) || !isOnScalars(intrinsic)) return nullptr;
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat) return widenSaturation(intrinsic);
  if ((id == Intrinsic::minnum || id == Intrinsic::maxnum) && intrinsic.getType()->isHalfTy())
    return widenExtremeOfHalves(intrinsic);
  SmallVector<Value*> operands;
  for (auto [index, operand] : enumerate(intrinsic.args())) {
    bool staysScalar = isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
    if (staysScalar && divergence_.varies(operand)) return nullptr;
    operands.push_back(staysScalar ? values_.get(operand) : vector(operand));
  }
  return builder_.toWide(builder_.CreateIntrinsic(builder_.vectorOf(intrinsic.getType()), id, operands));
}

// x86 would call the C library for each lane.
Value* Widener::widenExtremeOfHalves(IntrinsicInst& extreme) {
  SmallVector<Value*> singles;
  for (Value* half : extreme.args())
    singles.push_back(builder_.CreateFPExt(vector(half), builder_.vectorOf(builder_.getFloatTy())));
  Value* result = builder_.CreateBinaryIntrinsic(extreme.getIntrinsicID(), singles[0], singles[1]);
  return builder_.CreateFPTrunc(result, builder_.vectorOf(extreme.getType()));
}

// x86 would convert lane by lane.
Value* Widener::widenSaturation(IntrinsicInst& conversion) {
  bool isSigned = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
  Value* x = vector(conversion.getArgOperand(0));
  Type* type = builder_.vectorOf(conversion.getType());
  unsigned bits = type->getScalarSizeInBits();
  double limit = std::ldexp(1.0, bits - isSigned);
  auto real = [&](double value) { return ConstantFP::get(x->getType(), value); };
  auto choose = [&](Value* condition, const APInt& bound, Value* other) {
    return builder_.CreateSelect(condition, ConstantInt::get(type, bound), other);
  };
  Value* result = isSigned ? builder_.CreateFPToSI(x, type) : builder_.CreateFPToUI(x, type);
  result = choose(builder_.CreateFCmpOGE(x, real(limit)), APSInt::getMaxValue(bits, !isSigned), result);
  if (isSigned)
    result = choose(builder_.CreateFCmpOLE(x, real(-limit)), APInt::getSignedMinValue(bits), result);
  Value* isZero = isSigned ? builder_.CreateFCmpUNO(x, x) : builder_.CreateFCmpULE(x, real(0));
  return builder_.toWide(choose(isZero, APInt::getZero(bits), result));
}

}  // namespace rl::cpu
