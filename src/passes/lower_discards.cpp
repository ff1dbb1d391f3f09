#include "passes/lower_discards.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "abi/graphics.h"
#include "ir/shader.h"
#include "ir/stage_inputs.h"
#include "ir/values.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::passes {
namespace {

using DemoteOp = ir::OpCall<ir::Op::Demote>;
using TerminateOp = ir::OpCall<ir::Op::Terminate>;
using IsHelperOp = ir::OpCall<ir::Op::IsHelper>;
using Blocks = SmallPtrSet<BasicBlock*, 16>;

// The blocks that have a cross-lane operation or lead to one. Each block's last such operation ends it.
Blocks isolateCrossLaneBlocks(Function& shader) {
  SmallVector<BasicBlock*> pending;
  for (BasicBlock* block : to_vector(make_pointer_range(shader))) {
    auto last = find_if(reverse(*block), ir::isCrossLane);
    if (last == block->rend()) continue;
    block->splitBasicBlock(last->getNextNode());
    pending.push_back(block);
  }
  Blocks found;
  while (!pending.empty())
    if (BasicBlock* block = pending.pop_back_val(); found.insert(block).second)
      append_range(pending, predecessors(block));
  return found;
}

// As bind-resources leaves a descriptor whose index is a constant.
bool isFixedDescriptor(const Value* address) {
  while (const auto* sum = dyn_cast<GetElementPtrInst>(address)) {
    if (!sum->hasAllConstantIndices()) return false;
    address = sum->getPointerOperand();
  }
  const auto* table = dyn_cast<IntToPtrInst>(address);
  return table && ir::opOf(*table->getOperand(0)) == ir::Op::RootGlobal;
}

// Whether a helper could run it with any operands, to no effect and at no cost to the other lanes.
bool isHarmless(const Instruction& instruction) {
  if (const Value* address = getLoadStorePointerOperand(&instruction)) {
    const Value* object = getUnderlyingObject(address);
    const auto* buffer = dyn_cast<ir::BufferAddressOp>(object);
    return isa<AllocaInst, GlobalVariable>(object)
               ? !ir::hasSideEffect(instruction)
               : isa<LoadInst>(instruction) && buffer && isFixedDescriptor(buffer->descriptor());
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return !instruction.mayReadOrWriteMemory();
  if (ir::opOf(*call)) return call->doesNotAccessMemory();
  return isa<LifetimeIntrinsic>(call) ||
         (call->onlyReadsMemory() && all_of(call->args(), [](const Value* operand) {
            return !operand->getType()->isPointerTy() || isFixedDescriptor(operand);
          }));
}

// Masking the lanes of such code would cost more than it saves.
bool isRestHarmless(const Function& shader, const Blocks& helped, const BasicBlock* end) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  FindFunctionBackedges(shader, backEdges);
  return all_of(backEdges, [&](auto edge) { return helped.contains(edge.second); }) &&
         all_of(shader, [&](const BasicBlock& block) {
           return helped.contains(&block) || &block == end || all_of(block, isHarmless);
         });
}

// The stores that follow one another with only arithmetic between them, or else the one side effect.
SmallVector<Instruction*> runFrom(Instruction& first) {
  SmallVector<Instruction*> run{&first};
  for (Instruction* next = first.getNextNode(); isa<StoreInst>(first) && !next->isTerminator();
       next = next->getNextNode()) {
    if (isa<StoreInst>(next) && ir::hasSideEffect(*next))
      run.push_back(next);
    else if (next->mayReadOrWriteMemory())
      break;
  }
  return run;
}

class DiscardLowering {
 public:
  explicit DiscardLowering(Function& shader)
      : shader_(shader),
        prologue_(shader.getEntryBlock().getTerminator()),
        isHelper_(addVariable(
            prologue_.CreateIsNotNull(ir::createStageValue(prologue_, ir::StageValue::StartsAsHelper)))),
        isDiscarded_(addVariable(prologue_.getFalse())) {}

  void run() {
    if (any_of(instructions(shader_), IsaPred<DemoteOp, TerminateOp>)) shader_.addFnAttr(ir::kDiscards);
    joinEnds();
    Blocks helped = isolateCrossLaneBlocks(shader_);
    helped.insert(&shader_.getEntryBlock());
    SmallVector<Instruction*> withHelpers, withoutHelpers;
    for (Instruction& instruction : instructions(shader_))
      if (isa<DemoteOp, IsHelperOp>(instruction) || ir::hasSideEffect(instruction))
        (helped.contains(instruction.getParent()) ? withHelpers : withoutHelpers).push_back(&instruction);
    if (!isRestHarmless(shader_, helped, end_)) dismissHelpers(helped);
    for (Instruction* instruction : withHelpers) lowerWithHelpers(*instruction);
    for (Instruction* instruction : withoutHelpers) lowerWithoutHelpers(*instruction);
    removeUnreachableBlocks(shader_);
  }

 private:
  AllocaInst* addVariable(Value* initial) {
    BasicBlock& entry = shader_.getEntryBlock();
    AllocaInst* variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(initial->getType());
    prologue_.CreateStore(initial, variable);
    return variable;
  }

  static Value* read(IRBuilderBase& builder, AllocaInst* variable) {
    return builder.CreateLoad(variable->getAllocatedType(), variable);
  }

  AllocaInst* outputVariable(uint32_t row) {
    AllocaInst*& variable = outputs_[row];
    if (!variable) variable = addVariable(prologue_.getInt32(row == abi::kSampleMaskOutput ? UINT32_MAX : 0));
    return variable;
  }

  void joinEnds() {
    for (ir::OutputOp* output : ir::collect<ir::OutputOp>(shader_)) {
      IRBuilder<> builder(output);
      builder.CreateStore(builder.CreateBitCast(output->value(), builder.getInt32Ty()),
                          outputVariable(output->row()));
      output->eraseFromParent();
    }
    end_ = BasicBlock::Create(shader_.getContext(), "end", &shader_);
    for (ReturnInst* end : ir::collect<ReturnInst>(shader_))
      ReplaceInstWithInst(end, BranchInst::Create(end_));
    for (TerminateOp* terminate : ir::collect<TerminateOp>(shader_)) discardAt(*terminate);

    IRBuilder<> builder(end_);
    if (shader_.hasFnAttribute(ir::kDiscards)) outputVariable(abi::kSampleMaskOutput);
    for (auto [row, variable] : outputs_) {
      Value* word = read(builder, variable);
      if (row == abi::kSampleMaskOutput)
        word = builder.CreateSelect(read(builder, isDiscarded_), builder.getInt32(0), word);
      ir::createOp(builder, ir::Op::Output, {builder.getInt32(row), word});
    }
    builder.CreateRetVoid();
  }

  // What follows in the block becomes unreachable.
  void discardAt(Instruction& discard) {
    BasicBlock* block = discard.getParent();
    block->splitBasicBlock(discard.getNextNode());
    IRBuilder<>(&discard).CreateStore(prologue_.getTrue(), isDiscarded_);
    discard.eraseFromParent();
    block->getTerminator()->setSuccessor(0, end_);
  }

  void dismissHelpers(const Blocks& helped) {
    for (BasicBlock* block : to_vector(make_pointer_range(shader_))) {
      if (helped.contains(block) || block == end_) continue;
      SmallSetVector<BasicBlock*, 4> sources;
      sources.insert_range(
          make_filter_range(predecessors(block), [&](auto* from) { return helped.contains(from); }));
      if (sources.empty()) continue;
      Instruction* onwards =
          SplitBlockPredecessors(block, sources.getArrayRef(), ".dismiss")->getTerminator();
      IRBuilder<> builder(onwards);
      builder.CreateCondBr(read(builder, isHelper_), end_, block);
      onwards->eraseFromParent();
    }
  }

  void lowerWithHelpers(Instruction& instruction) {
    IRBuilder<> builder(&instruction);
    if (isa<IsHelperOp>(instruction)) return ir::replace(&instruction, read(builder, isHelper_));
    if (!isa<DemoteOp>(instruction)) return guard(instruction);
    for (AllocaInst* flag : {isHelper_, isDiscarded_}) builder.CreateStore(builder.getTrue(), flag);
    instruction.eraseFromParent();
  }

  void lowerWithoutHelpers(Instruction& instruction) {
    if (isa<IsHelperOp>(instruction))
      ir::replace(&instruction, prologue_.getFalse());
    else if (isa<DemoteOp>(instruction))
      discardAt(instruction);
  }

  void guard(Instruction& first) {
    if (guarded_.contains(&first)) return;
    SmallVector<Instruction*> run = runFrom(first);
    guarded_.insert_range(run);
    IRBuilder<> builder(run.back());
    BasicBlock* skipping = first.getParent();
    Instruction* join = SplitBlockAndInsertIfThen(builder.CreateNot(read(builder, isHelper_)),
                                                  run.back()->getIterator(), false);
    for (Instruction* effect : run) effect->moveBefore(join->getIterator());
    if (first.use_empty()) return;
    PHINode* result = PHINode::Create(first.getType(), 2, "", join->getSuccessor(0)->begin());
    first.replaceAllUsesWith(result);
    result->addIncoming(&first, first.getParent());
    result->addIncoming(Constant::getNullValue(first.getType()), skipping);
  }

  Function& shader_;
  IRBuilder<> prologue_;
  AllocaInst* isHelper_;
  AllocaInst* isDiscarded_;
  BasicBlock* end_ = nullptr;
  std::map<uint32_t, AllocaInst*> outputs_;  // by row
  SmallPtrSet<Instruction*, 16> guarded_;
};

}  // namespace

PreservedAnalyses LowerDiscardsPass::run(Function& function, FunctionAnalysisManager&) {
  if (ir::stageOf(function) != Stage::Fragment) return PreservedAnalyses::all();
  BasicBlock& entry = function.getEntryBlock();
  entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "start");
  DiscardLowering(function).run();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
