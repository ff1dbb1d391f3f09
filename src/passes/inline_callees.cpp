#include "passes/inline_callees.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/continuations.h"
#include "ir/payloads.h"
#include "ir/shader.h"
#include "ir/values.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Each inlined callee gets a copy of the caller's continuation. What a batch saves is soon lost in the time
// to compile the two, so both limits count them together.
constexpr size_t kMostInstructionsForOne = 600;
constexpr size_t kMostInstructionsInAll = 1200;
// Shaders that each keep to the limit must not pass it together. The other half is for spills.
constexpr uint64_t kMostVariableBytes = kMaxPrivateMemory / 2;

struct Budget {
  size_t instructions = kMostInstructionsInAll;
  uint64_t variableBytes = 0;
};

struct Callee {
  Function* body;  // takes the payload
  uint32_t number;
  Stage stage;
  uint32_t payloadSize;  // 0 if it has none
};

bool usesSubgroups(Function& function) { return any_of(instructions(function), ir::isCrossLane); }

uint64_t variableBytesOf(Function& function) {
  uint64_t bytes = 0;
  for (AllocaInst* variable : ir::collect<AllocaInst>(function)) bytes += ir::sizeOf(*variable);
  return bytes;
}

// Before the split a shader's frame holds only its arguments. The caller's next stop overwrites them.
void readArgumentsInCaller(Function& body) {
  lowerEach<ir::OpCall<ir::Op::Frame>>(
      body, [](IRBuilderBase& builder, CallInst&) { return ir::createOp(builder, ir::Op::CalleeFrame); });
  for (LoadInst* load : ir::collect<LoadInst>(body)) {
    APInt offset(64, 0);
    const Value* base =
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(body.getDataLayout(), offset, true);
    if (ir::opOf(*base) != ir::Op::CalleeFrame) continue;
    if (offset == offsetof(abi::FrameArguments, payload))
      ir::replace(load, body.getArg(0));
    else
      load->setMetadata(LLVMContext::MD_invariant_load, nullptr);
  }
}

Callee asCallee(Function& shader, uint32_t number) {
  const Stage stage = *ir::stageOf(shader);
  LLVMContext& context = shader.getContext();
  Function& body = ir::changeType(
      shader, FunctionType::get(Type::getVoidTy(context), {PointerType::getUnqual(context)}, false));
  readArgumentsInCaller(body);
  for (ir::LeaveOp* leave : ir::collect<ir::LeaveOp>(body)) {
    ReplaceInstWithInst(leave->getParent()->getTerminator(), ReturnInst::Create(context));
    leave->eraseFromParent();
  }
  return {&body, number, stage, ir::numberOf(body, ir::kPayloadSize)};
}

bool mayEnter(const CallInst& stop, const Callee& callee) {
  if (callee.payloadSize && callee.payloadSize != ir::payloadRoomOf(stop)) return false;
  const auto* trace = dyn_cast<ir::TraceOp>(&stop);
  if (!trace) return callee.stage == Stage::Callable;
  const auto* flags = dyn_cast<ConstantInt>(trace->flags());
  bool skipsClosestHit = flags && flags->getZExtValue() & abi::kRaySkipClosestHit;
  return callee.stage == Stage::Miss || (callee.stage == Stage::ClosestHit && !skipsClosestHit);
}

// The instructions from one stop to the next ones; counting ends soon after `most`.
size_t continuationSize(Instruction& stop, size_t most) {
  size_t size = 0;
  SmallSetVector<Instruction*, 16> starts;
  starts.insert(stop.getNextNode());
  for (size_t next = 0; next < starts.size() && size <= most; ++next) {
    for (Instruction* at = starts[next]; at && !ir::hasProperty(*at, ir::kStop); at = at->getNextNode()) {
      ++size;
      if (at->isTerminator())
        for (BasicBlock* successor : successors(at)) starts.insert(&successor->front());
    }
  }
  return size;
}

SmallVector<Callee> choose(CallInst& stop, ArrayRef<Callee> callees, Budget& budget) {
  SmallVector<Callee> chosen;
  const size_t continuation = continuationSize(stop, kMostInstructionsForOne);
  for (const Callee& callee : callees) {
    const size_t cost = continuation + callee.body->getInstructionCount();
    if (!mayEnter(stop, callee) || cost > std::min(budget.instructions, kMostInstructionsForOne)) continue;
    const uint64_t bytes = variableBytesOf(*callee.body);
    if (bytes > budget.variableBytes) continue;
    budget = {budget.instructions - cost, budget.variableBytes - bytes};
    chosen.push_back(callee);
  }
  return chosen;
}

void inlineAfter(CallInst& stop, ArrayRef<Callee> callees) {
  BasicBlock* block = stop.getParent();
  BasicBlock* returned = block->splitBasicBlock(stop.getNextNode(), "returned");
  block->getTerminator()->eraseFromParent();
  IRBuilder<> builder(block);
  builder.SetCurrentDebugLocation(stop.getDebugLoc());
  uint32_t numbers = 0;
  for (const Callee& callee : callees) numbers |= 1u << callee.number;
  SwitchInst* choice = builder.CreateSwitch(
      ir::createOp(builder, ir::Op::InlinedCallee, {builder.getInt32(numbers)}), returned);
  for (const Callee& callee : callees) {
    builder.SetInsertPoint(BasicBlock::Create(stop.getContext(), "callee", block->getParent(), returned));
    choice->addCase(builder.getInt32(callee.number), builder.GetInsertBlock());
    CallInst* call = builder.CreateCall(callee.body, {ir::payloadOf(stop)});
    builder.CreateBr(returned);
    // Inlined code needs a location to hang its own on.
    if (!stop.getDebugLoc()) stripDebugInfo(*callee.body);
    InlineFunctionInfo info;
    InlineFunction(*call, info);
  }
}

}  // namespace

bool isLeaf(Function& function) {
  return !usesSubgroups(function) && none_of(instructions(function), [](Instruction& instruction) {
    return ir::hasProperty(instruction, ir::kStop) || ir::opOf(instruction) == ir::Op::QueryAllocate;
  });
}

PreservedAnalyses InlineCalleesPass::run(Module& module, ModuleAnalysisManager& analyses) {
  SmallVector<Function*> shaders = ir::shadersOf(module);
  if (shaders.size() < 2) return PreservedAnalyses::all();
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  Function& caller = *shaders.front();
  SmallVector<Callee> callees;
  for (auto [number, shader] : drop_begin(enumerate(shaders))) {
    if (number <= kMostCallees && isLeaf(*shader) && !usesSubgroups(caller))
      callees.push_back(asCallee(*shader, number));
    else
      shader->eraseFromParent();
  }

  // All are chosen first, so that no continuation is measured with another's callees in it.
  SmallVector<std::pair<CallInst*, SmallVector<Callee>>> plan;
  Budget budget{.variableBytes = kMostVariableBytes - std::min(kMostVariableBytes, variableBytesOf(caller))};
  for (CallInst* stop : ir::collect<CallInst>(caller))
    if (ir::payloadOf(*stop)) plan.emplace_back(stop, choose(*stop, callees, budget));
  for (const auto& [stop, chosen] : plan)
    if (!chosen.empty()) inlineAfter(*stop, chosen);
  for (const Callee& callee : callees) callee.body->eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
