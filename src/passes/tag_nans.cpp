#include "passes/tag_nans.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/xxhash.h>

#include "abi/host_calls.h"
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
  if (!product || product->getOpcode() != Instruction::FMul || !product->hasAllowContract() ||
      !product->hasOneUse())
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

// Widening a NaN keeps its payload, and so does narrowing it again.
APFloat taggedNan(Type* type, uint32_t tag) {
  APFloat nan = APFloat::getNaN(APFloat::IEEEsingle(), false, tag);
  bool losesInformation = false;
  nan.convert(type->getFltSemantics(), APFloat::rmNearestTiesToEven, &losesInformation);
  return nan;
}

// With integers, since LLVM would take one NaN for as good as another. A new NaN has no payload yet.
Value* tagArithmetic(IRBuilderBase& builder, Instruction& operation, const APFloat& nan) {
  const SmallVector<Value*, 4> inputs = inputsOf(operation);
  Value* isNew = builder.CreateFCmpUNO(&operation, &operation);
  for (size_t i = 0; i < inputs.size(); i += 2)
    isNew = builder.CreateAnd(isNew,
                              builder.CreateFCmpORD(inputs[i], inputs[std::min(i + 1, inputs.size() - 1)]));
  ConstantInt* tag = builder.getInt(nan.bitcastToAPInt());
  Value* bits = builder.CreateOr(builder.CreateBitCast(&operation, tag->getType()),
                                 builder.CreateAnd(builder.CreateSExt(isNew, tag->getType()), tag));
  return builder.CreateBitCast(bits, operation.getType());
}

// The library may drop the payload of an operand.
Value* tagCall(IRBuilderBase& builder, Instruction& call, const APFloat& tagged) {
  Value* nan = ConstantFP::get(call.getType(), tagged);
  for (Value* input : inputsOf(call))
    nan = builder.CreateSelect(builder.CreateFCmpUNO(input, input), input, nan);
  return builder.CreateSelect(builder.CreateFCmpUNO(&call, &call), nan, &call);
}

void tagResult(Instruction& operation, uint32_t tag) {
  const SmallVector<Use*> uses(make_pointer_range(operation.uses()));
  IRBuilder<> builder(operation.getNextNode());
  builder.SetCurrentDebugLocation(operation.getDebugLoc());
  const APFloat nan = taggedNan(operation.getType(), tag);
  Value* tagged = libraryNameOf(operation).empty() ? tagArithmetic(builder, operation, nan)
                                                   : tagCall(builder, operation, nan);
  for (Use* use : uses) use->set(tagged);
}

std::string placeOf(const Instruction& operation, Stage stage) {
  const DILocation* location = operation.getDebugLoc();
  if (!location || !location->getLine()) return formatv("in the {0} shader", stageName(stage));
  return formatv("at {0}:{1}", location->getFilename(), location->getLine());
}

// Other kernels are spared the cost. A NaN that they leave in a buffer has no tag.
bool mayReportNans(Function& shader) {
  return ir::stageOf(shader) != Stage::Compute || any_of(ir::collect<CallInst>(shader), [](CallInst* call) {
           return isa<ir::QueryInitializeOp>(call) || libraryNameOf(*call) == "image_write";
         });
}

}  // namespace

PreservedAnalyses TagNansPass::run(Function& shader, FunctionAnalysisManager&) {
  if (!ir::stageOf(shader) || !mayReportNans(shader)) return PreservedAnalyses::all();
  DenseSet<uint32_t> listed;
  for (Instruction* operation : ir::collect<Instruction>(shader)) {
    if (!operation->getType()->isFloatTy() && !operation->getType()->isDoubleTy()) continue;
    const std::string name = nameOf(*operation);
    if (name.empty()) continue;
    const std::string description = name + " " + placeOf(*operation, *ir::stageOf(shader));
    const uint32_t tag = xxh3_64bits(description) % abi::kNanTagMask + 1;
    if (listed.insert(tag).second) ir::addNanOrigin(*shader.getParent(), {tag, description});
    tagResult(*operation, tag);
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
