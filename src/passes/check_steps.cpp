#include "passes/check_steps.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/shader.h"
#include "ir/views.h"
#include "passes/check_builder.h"
#include "passes/loop_budget.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr uint32_t kStepsOfRay = 100;
constexpr unsigned kMostTurnsOfShortLoop = 64;

// The blocks at which cycles start again, irreducible ones included.
SetVector<BasicBlock*> findLongLoops(Function& shader, FunctionAnalysisManager& analyses) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> edges;
  FindFunctionBackedges(shader, edges);
  SetVector<BasicBlock*> headers;
  LoopBudget budget;
  for (auto [from, to] : edges) {
    const Loop* loop = analyses.getResult<LoopAnalysis>(shader).getLoopFor(to);
    unsigned turns = 0;
    if (loop && loop->getHeader() == to && budget.payFor(*loop))
      turns = analyses.getResult<ScalarEvolutionAnalysis>(shader).getSmallConstantMaxTripCount(loop);
    if (!turns || turns > kMostTurnsOfShortLoop) headers.insert(const_cast<BasicBlock*>(to));
  }
  return headers;
}

DebugLoc locationOfLoop(BasicBlock* header) {
  constexpr unsigned kMostBlocks = 4;
  BasicBlock* block = header;
  for (unsigned count = 0; block && count < kMostBlocks; ++count, block = block->getSingleSuccessor())
    for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end()))
      if (const DebugLoc& location = instruction.getDebugLoc(); location && location.getLine())
        return location;
  return {};
}

}  // namespace

PreservedAnalyses CheckStepsPass::run(Function& shader, FunctionAnalysisManager& analyses) {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  const SetVector<BasicBlock*> headers = findLongLoops(shader, analyses);
  if (headers.empty()) return PreservedAnalyses::all();

  CheckBuilder b(shader);
  Value* limit =
      b.CreateLoad(b.getInt32Ty(), ir::createHostField(b, offsetof(abi::Host, stepLimit)), "limit");
  AllocaInst* left = b.addVariable(b.getInt32(0), "steps.left");
  b.CreateStore(limit, left);
  for (CallInst* call : ir::collect<CallInst>(shader)) {
    if (!isa<ir::TraceOp, ir::CallOp, ir::QueryInitializeOp>(call)) continue;
    b.SetInsertPoint(call);
    b.CreateStore(b.CreateBinaryIntrinsic(Intrinsic::usub_sat, b.read(left), b.getInt32(kStepsOfRay)), left);
  }
  for (BasicBlock* header : headers) {
    const DebugLoc location = locationOfLoop(header);
    b.SetInsertPoint(header->getFirstNonPHIIt());
    b.SetCurrentDebugLocation(location);
    Value* steps = b.read(left);
    b.CreateStore(b.CreateSub(steps, b.getInt32(1)), left);
    CallInst* report = b.callHostIf(b.CreateIsNull(steps), abi::Event::StepLimit, limit);
    BasicBlock* ending = report->getParent();
    ReplaceInstWithInst(ending->getTerminator(), ReturnInst::Create(shader.getContext()));
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
