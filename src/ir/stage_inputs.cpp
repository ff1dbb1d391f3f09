#include "ir/stage_inputs.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "abi/graphics.h"
#include "ir/host_calls.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::ir {
namespace {

// Every standard position is a multiple of 1/16, so four bits hold each.
constexpr uint32_t packPositions(const float (&positions)[4]) {
  uint32_t packed = 0;
  for (uint32_t sample = 0; sample < 4; ++sample) packed |= uint32_t(positions[sample] * 16) << 4 * sample;
  return packed;
}

bool isVariable(const Value* address) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(address, objects, nullptr, 0);
  return all_of(objects, IsaPred<AllocaInst>);
}

}  // namespace

StringRef stageNameOf(const Function& function) {
  return function.getFnAttribute(function.hasFnAttribute(kStage) ? kStage : kGraphicsStage)
      .getValueAsString();
}

unsigned componentsOf(StageValue value) {
  return value == StageValue::FragCoord ? 4 : value == StageValue::PointCoord ? 2 : 1;
}

Value* createStageValue(IRBuilderBase& builder, StageValue value, unsigned component) {
  return createOp(builder, Op::StageValue, {builder.getInt32(uint32_t(value)), builder.getInt32(component)},
                  isFloat(value) ? builder.getFloatTy() : builder.getInt32Ty());
}

Value* createSamplePosition(IRBuilderBase& builder, Value* hasSamples, Value* sample, unsigned axis) {
  Value* all = builder.getInt32(packPositions(axis == 0 ? abi::kSampleX : abi::kSampleY));
  Value* sixteenths =
      builder.CreateAnd(builder.CreateLShr(all, builder.CreateShl(builder.CreateAnd(sample, 3), 2)), 15);
  sixteenths = builder.CreateSelect(hasSamples, sixteenths, builder.getInt32(8));
  return builder.CreateFMul(builder.CreateSIToFP(sixteenths, builder.getFloatTy()),
                            ConstantFP::get(builder.getFloatTy(), 1.0 / 16));
}

bool hasSideEffect(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return !isVariable(store->getPointerOperand());
  if (const auto* fill = dyn_cast<MemIntrinsic>(&instruction)) return !isVariable(fill->getDest());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return !isVariable(instruction.getOperand(0));
  // A helper needs the answers to these two.
  if (const auto* call = dyn_cast<HostOp>(&instruction))
    return call->event() != abi::Event::DeviceAddress && call->event() != abi::Event::Query;
  if (opOf(instruction)) return false;
  return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) && instruction.mayWriteToMemory();
}

}  // namespace rl::ir
