#include "passes/tag_nans.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/check_marks.h"
#include "ir/checks.h"
#include "ir/shader.h"
#include "ir/views.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rl::passes {
namespace {

// fuse-multiply-add must still find these.
bool isFusedAway(const Value* value) {
  const auto* product = dyn_cast<BinaryOperator>(value);
  if (!product || product->getOpcode() != Instruction::FMul || product->getType()->isVectorTy() ||
      !product->hasAllowContract() || !product->hasOneUse())
    return false;
  const auto* sum = cast<Instruction>(product->user_back());
  return (sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub) &&
         sum->hasAllowContract();
}

bool isOrdinary(Value* value) { return match(value, m_FiniteNonZero()); }

StringRef libraryNameOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.consume_front("rl_") ? name : "";
}

// Empty if it makes no NaN from numbers.
std::string nameOf(Instruction& operation) {
  if (StringRef name = libraryNameOf(operation); !name.empty()) return name.str() + "()";
  if (match(&operation, m_Sqrt(m_Value()))) return "the square root of a negative number";
  if (match(&operation, m_Intrinsic<Intrinsic::fma>()) ||
      match(&operation, m_Intrinsic<Intrinsic::fmuladd>()) || any_of(operation.operand_values(), isFusedAway))
    return "a sum of products (0 * inf or inf - inf)";
  if (!isa<BinaryOperator>(operation)) return "";
  if (operation.getOpcode() == Instruction::FRem) return "a remainder";
  if (any_of(operation.operand_values(), isOrdinary)) return "";
  if (operation.getOpcode() == Instruction::FDiv) return "a division (0 / 0 or inf / inf)";
  if (operation.getOpcode() != Instruction::FMul) return "a sum (inf - inf)";
  const bool isSquare = operation.getOperand(0) == operation.getOperand(1);
  return isSquare || isFusedAway(&operation) ? "" : "a product (0 * inf)";
}

SmallVector<Value*, 4> inputsOf(Instruction& operation) {
  SmallSetVector<Value*, 4> inputs;
  for (Value* operand : operation.operand_values()) {
    if (isFusedAway(operand))
      inputs.insert_range(cast<Instruction>(operand)->operand_values());
    else if (operand->getType() == operation.getType())
      inputs.insert(operand);
  }
  inputs.remove_if([](Value* input) { return match(input, m_NonNaN()); });
  return inputs.takeVector();
}

// Widening a NaN keeps its payload, and narrowing it keeps the upper bits.
APFloat taggedNan(Type* type, uint32_t tag) {
  APFloat nan = APFloat::getNaN(APFloat::IEEEsingle(), false, tag);
  bool losesInformation = false;
  nan.convert(type->getFltSemantics(), APFloat::rmNearestTiesToEven, &losesInformation);
  return nan;
}

std::string placeOf(const Instruction& operation, Stage stage) {
  const DILocation* location = operation.getDebugLoc();
  if (!location || !location->getLine()) return formatv("in the {0} shader", stageName(stage));
  return formatv("at {0}:{1}", location->getFilename(), location->getLine());
}

bool isReal(const Value& value) {
  const Type* type = value.getType();
  return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy();
}

// A NaN that it gives is one of its operands, unless it has a name.
bool computes(const Instruction& instruction) {
  return isa<BinaryOperator, UnaryOperator, SelectInst, FreezeInst, IntrinsicInst>(instruction) &&
         !instruction.mayReadOrWriteMemory();
}

bool keepsNan(const User* user) { return !isa<FCmpInst, FPToSIInst, FPToUIInst>(user); }

// Gathers neighbouring operations into runs. Only the results that leave a run are tested, and only if one of
// them is a NaN does the code work out which operation made it.
class Tagger {
 public:
  explicit Tagger(Function& shader) : shader_(shader), b_(shader.getContext()) {}

  void add(Instruction& instruction) {
    if (isFusedAway(&instruction)) return;
    const bool follows =
        any_of(instruction.operand_values(), [&](Value* used) { return run_.contains(used); });
    const std::string name = isReal(instruction) ? nameOf(instruction) : "";
    if (!name.empty() || (follows && isReal(instruction) && computes(instruction))) {
      run_[&instruction] =
          name.empty() ? 0 : tagFor(name + " " + placeOf(instruction, *ir::stageOf(shader_)));
      if (run_.size() == kLongestRun) finishRun(*instruction.getNextNode());
    } else if ((follows && keepsNan(&instruction)) || instruction.isTerminator() ||
               (ir::opOf(instruction) && instruction.mayHaveSideEffects())) {
      finishRun(instruction);
    }
  }

 private:
  // All of a run's values stay live until its end.
  static constexpr size_t kLongestRun = 32;

  uint32_t tagFor(const std::string& description) {
    const uint32_t tag =
        xxh3_64bits(description) % (abi::kNanTagMask + 1 - abi::kHalfNanTagStep) + abi::kHalfNanTagStep;
    if (listed_.insert(tag).second) ir::addNanOrigin(*shader_.getParent(), {tag, description});
    return tag;
  }

  bool leavesRun(const Use& use) const {
    User* user = isFusedAway(use.getUser()) ? use.getUser()->user_back() : use.getUser();
    return keepsNan(user) && !run_.contains(user);
  }

  void finishRun(Instruction& next) {
    MapVector<Value*, SmallVector<Use*>> results;
    for (Value* operation : make_first_range(run_))
      for (Use& use : operation->uses())
        if (leavesRun(use)) results[operation].push_back(&use);
    if (!results.empty()) tagResults(results, next);
    run_.clear();
  }

  void tagResults(const MapVector<Value*, SmallVector<Use*>>& results, Instruction& next) {
    BasicBlock* before = next.getParent();
    b_.SetInsertPoint(&next);
    Value* hasNan = b_.getFalse();
    for (Value* result : make_first_range(results)) hasNan = b_.CreateOr(createIsNan(result), hasNan);
    b_.SetInsertPoint(SplitBlockAndInsertIfThen(b_.CreateFreeze(hasNan), &next, false,
                                                MDBuilder(b_.getContext()).createUnlikelyBranchWeights()));
    nans_.clear();
    for (auto [operation, tag] : run_) {
      Value* nan = createNan(*cast<Instruction>(operation), tag);
      nans_[operation] = nan;
    }
    for (const auto& [result, uses] : results) {
      PHINode* tagged = PHINode::Create(result->getType(), 2, "tagged", next.getIterator());
      tagged->setDebugLoc(cast<Instruction>(result)->getDebugLoc());
      tagged->addIncoming(result, before);
      tagged->addIncoming(createTagged(result), b_.GetInsertBlock());
      for (Use* use : uses) use->set(tagged);
    }
  }

  // It keeps its sign. LLVM would drop a choice between a square root and a constant NaN.
  Value* createTagged(Value* result) {
    Value* bits = createBits(result);
    const APInt sign = APInt::getSignMask(bits->getType()->getIntegerBitWidth());
    Value* nan = b_.CreateAnd(nanOf(result), ~sign);
    nan = b_.CreateOr(nan, b_.CreateAnd(bits, sign));
    return b_.CreateBitCast(b_.CreateSelect(createIsNan(result), nan, bits), result->getType());
  }

  Value* createIsNan(Value* value) { return b_.CreateFCmpUNO(value, value); }

  Value* createBits(Value* value) {
    return b_.CreateBitCast(value, b_.getIntNTy(value->getType()->getScalarSizeInBits()));
  }

  Value* nanOf(Value* value) { return nans_.contains(value) ? nans_.at(value) : createBits(value); }

  // What it gives if it gives a NaN. These are integers, since LLVM would take one NaN for as good as
  // another.
  Value* createNan(Instruction& operation, uint32_t tag) {
    if (auto* choice = dyn_cast<SelectInst>(&operation)) {
      Value* first = nanOf(choice->getTrueValue());
      return b_.CreateSelect(choice->getCondition(), first, nanOf(choice->getFalseValue()));
    }
    Value* nan = b_.getInt(taggedNan(operation.getType(), tag).bitcastToAPInt());
    for (Value* input : inputsOf(operation)) {
      Value* isNan = createIsNan(input);
      nan = b_.CreateSelect(isNan, nanOf(input), nan);
    }
    return nan;
  }

  Function& shader_;
  IRBuilder<> b_;
  MapVector<Value*, uint32_t> run_;  // each operation's tag, or 0 if it makes no NaN
  DenseMap<Value*, Value*> nans_;
  DenseSet<uint32_t> listed_;
};

}  // namespace

PreservedAnalyses TagNansPass::run(Function& shader, FunctionAnalysisManager&) {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  // So that no run ends between a product and its sum.
  for (Instruction* product : ir::collect<Instruction>(shader))
    if (isFusedAway(product)) product->moveBefore(product->user_back()->getIterator());
  Tagger tagger(shader);
  for (Instruction* instruction : ir::collect<Instruction>(shader)) tagger.add(*instruction);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
