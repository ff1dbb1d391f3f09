#include "passes/check_builder.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/shader.h"

using namespace llvm;

namespace rl::passes {

CheckBuilder::CheckBuilder(Function& shader)
    : IRBuilder(shader.getContext()), shader_(shader), stage_(*ir::stageOf(shader)) {
  SetInsertPoint(startOfCode(shader));
}

CallInst* CheckBuilder::callHost(abi::Event event, ArrayRef<Value*> values, StringRef text) {
  return ir::createHostCall(*this, event, stage_, values, text, calls_++);
}

CallInst* CheckBuilder::callHostIf(Value* condition, abi::Event event, ArrayRef<Value*> values,
                                   StringRef text) {
  if (condition == getFalse()) return nullptr;
  Instruction* next = &*GetInsertPoint();
  const DebugLoc location = getCurrentDebugLocation();
  SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, next, false, MDBuilder(Context).createUnlikelyBranchWeights()));
  SetCurrentDebugLocation(location);
  CallInst* call = callHost(event, values, text);
  SetInsertPoint(next);
  SetCurrentDebugLocation(location);
  return call;
}

Value* CheckBuilder::answerIf(Value* condition, Value* otherwise, abi::Event event, ArrayRef<Value*> values,
                              StringRef text) {
  BasicBlock* before = GetInsertBlock();
  CallInst* call = callHostIf(condition, event, values, text);
  if (!call) return otherwise;
  PHINode* answer = CreatePHI(otherwise->getType(), 2, "answer");
  answer->addIncoming(otherwise, before);
  answer->addIncoming(IRBuilder<>(call->getNextNode()).CreateTrunc(call, otherwise->getType()),
                      call->getParent());
  return answer;
}

Value* CheckBuilder::askHostIf(Value* condition, abi::Event event, ArrayRef<Value*> values, StringRef text) {
  return answerIf(condition, getTrue(), event, values, text);
}

Constant* CheckBuilder::createSite(abi::Event event, StringRef text) {
  Module& module = *shader_.getParent();
  return ir::createSite(module,
                        ir::bytesOfSite(module, {event, stage_, getCurrentDebugLocation(), text, calls_++}));
}

AllocaInst* CheckBuilder::addVariable(Constant* value, const Twine& name) {
  BasicBlock& entry = shader_.getEntryBlock();
  AllocaInst* variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(value->getType(), nullptr, name);
  IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca()).CreateStore(value, variable);
  return variable;
}

BasicBlock::iterator startOfCode(Function& shader) {
  BasicBlock& entry = shader.getEntryBlock();
  const BasicBlock::iterator start = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& instruction : make_early_inc_range(make_range(start, entry.end())))
    if (isa<AllocaInst>(instruction)) instruction.moveBefore(start);
  return start;
}

}  // namespace rl::passes
