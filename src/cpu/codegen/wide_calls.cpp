#include "cpu/codegen/wide_calls.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include "ir/ops.h"
#include "shaderlib/library.h"
#include "shaderlib/wide/routines.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using shaderlib::kWideAlignment;
using shaderlib::kWideLanes;

constexpr unsigned kRowSize = kWideLanes * sizeof(uint32_t);
constexpr unsigned kResultRows = 4;
constexpr unsigned kMostOperandRows = 20;

}  // namespace

bool callsGeneralRoutine(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() &&
         shaderlib::isGeneralRoutine(call->getCalledFunction()->getName());
}

void WideCalls::storeOperands(CallInst& call, unsigned firstLane) {
  uint64_t offset = kResultRows * kRowSize;
  for (Value* operand : call.args()) {
    Value* part = values_.wide(operand);
    if (builder_.lanes() > kWideLanes)
      part = builder_.CreateShuffleVector(part, createSequentialMask(firstLane, kWideLanes, 0));
    builder_.CreateAlignedStore(part, ir::createOffset(builder_, memory_, offset), Align(kWideAlignment));
    offset += call.getDataLayout().getTypeStoreSize(part->getType());
  }
  assert(offset <= (kResultRows + kMostOperandRows) * kRowSize);
}

Value* WideCalls::emit(CallInst& call, Value* mask) {
  Type* row = FixedVectorType::get(builder_.getInt32Ty(), kWideLanes);
  if (!memory_) {
    memory_ = builder_.createVariable(ArrayType::get(row, kResultRows + kMostOperandRows), "call");
    memory_->setAlignment(Align(kWideAlignment));
  }
  FunctionCallee twin = call.getModule()->getOrInsertFunction(
      (call.getCalledFunction()->getName() + shaderlib::kWideSuffix).str(), builder_.getVoidTy(),
      builder_.getPtrTy(), builder_.getPtrTy(), builder_.getInt32Ty());
  Value* active = builder_.maskToBits(mask);
  SmallVector<SmallVector<Value*, 2>, kResultRows> parts(call.getType()->isVoidTy() ? 0 : kResultRows);
  for (unsigned first = 0; first < builder_.lanes(); first += kWideLanes) {
    storeOperands(call, first);
    builder_.CreateCall(twin,
                        {ir::createOffset(builder_, memory_, kResultRows * kRowSize), memory_,
                         builder_.CreateAnd(builder_.CreateLShr(active, first), (1 << kWideLanes) - 1)});
    for (auto [index, word] : enumerate(parts))
      word.push_back(builder_.CreateAlignedLoad(row, ir::createOffset(builder_, memory_, index * kRowSize),
                                                Align(kWideAlignment)));
  }
  if (parts.empty()) return nullptr;
  Value* result = PoisonValue::get(builder_.wideType(call.getType()));
  for (auto [index, word] : enumerate(parts))
    result = builder_.CreateInsertValue(
        result, word.size() == 1 ? word[0] : concatenateVectors(builder_, word), index);
  return result;
}

Value* WideCalls::widenUseOfResult(Instruction& instruction) {
  if (!isa<ExtractElementInst, BitCastInst>(instruction)) return nullptr;
  Value* vector = instruction.getOperand(0);
  auto* from = dyn_cast<FixedVectorType>(vector->getType());
  if (!from) return nullptr;
  if (isa<ExtractElementInst>(instruction)) {
    auto* index = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return index ? builder_.CreateExtractValue(values_.wide(vector), index->getZExtValue()) : nullptr;
  }
  auto* to = dyn_cast<FixedVectorType>(instruction.getType());
  if (!to || to->getNumElements() != from->getNumElements()) return nullptr;
  Value* result = PoisonValue::get(builder_.wideType(to));
  for (unsigned i : seq(to->getNumElements())) {
    Value* element = builder_.CreateExtractValue(values_.wide(vector), i);
    result = builder_.CreateInsertValue(
        result, builder_.CreateBitCast(element, builder_.wideType(to->getElementType())), i);
  }
  return result;
}

}  // namespace rl::cpu
