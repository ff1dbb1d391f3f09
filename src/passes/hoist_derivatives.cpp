#include "passes/hoist_derivatives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "ir/stage_inputs.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::passes {
namespace {

// All lanes run what is moved, whether they need it or not.
constexpr unsigned kMostSteps = 64;

bool canRunAnywhere(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return load->hasMetadata(LLVMContext::MD_invariant_load) &&
           isa<ir::BufferAddressOp>(getUnderlyingObject(load->getPointerOperand()));
  return !isa<PHINode>(instruction) && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction);
}

class Hoister {
 public:
  Hoister(const DominatorTree& dominators, const LoopInfo& loops) : dominators_(dominators), loops_(loops) {}

  void hoist(ir::DerivativeOp& derivative) {
    visit(derivative.value());
    Instruction* position = earliestPosition(*derivative.getParent());
    // The first of the steps may be at that very place.
    while (steps_.contains(position)) position = position->getNextNode();
    if (position == &derivative) return;
    for (Instruction* step : steps_)
      if (!dominators_.dominates(step, position)) step->moveBefore(position->getIterator());
    derivative.moveBefore(position->getIterator());
  }

 private:
  void visit(Value* value) {
    auto* step = dyn_cast<Instruction>(value);
    if (!step || steps_.contains(step)) return;
    if (canRunAnywhere(*step) && ++visited_ <= kMostSteps) {
      for (Value* operand : step->operand_values()) visit(operand);
      steps_.insert(step);
    } else if (!lastFixed_ || comesBefore(lastFixed_, step)) {
      lastFixed_ = step;
    }
  }

  // Both dominate the derivative.
  bool comesBefore(const Instruction* first, const Instruction* second) const {
    return first->getParent() == second->getParent()
               ? first->comesBefore(second)
               : dominators_.dominates(first->getParent(), second->getParent());
  }

  // Never in a loop that has ended by then, which lanes leave in different iterations.
  Instruction* earliestPosition(BasicBlock& home) const {
    BasicBlock* limit = lastFixed_ ? lastFixed_->getParent() : nullptr;
    BasicBlock* chosen = &home;
    for (const DomTreeNode* node = dominators_.getNode(&home); node; node = node->getIDom()) {
      const Loop* loop = loops_.getLoopFor(node->getBlock());
      if (!loop || loop->contains(&home)) chosen = node->getBlock();
      if (node->getBlock() == limit) break;
    }
    bool followsFixed = chosen == limit && !isa<PHINode, AllocaInst>(lastFixed_);
    return followsFixed ? lastFixed_->getNextNode() : &*chosen->getFirstNonPHIOrDbgOrAlloca();
  }

  const DominatorTree& dominators_;
  const LoopInfo& loops_;
  SmallSetVector<Instruction*, 16> steps_;  // operands first
  Instruction* lastFixed_ = nullptr;        // the last of their operands that must stay where it is
  unsigned visited_ = 0;
};

}  // namespace

PreservedAnalyses HoistDerivativesPass::run(Function& function, FunctionAnalysisManager& analyses) {
  if (none_of(instructions(function), IsaPred<ir::DerivativeOp>)) return PreservedAnalyses::all();
  const auto& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  const auto& loops = analyses.getResult<LoopAnalysis>(function);
  for (BasicBlock* block : ReversePostOrderTraversal(&function))
    for (Instruction& instruction : make_early_inc_range(*block))
      if (auto* derivative = dyn_cast<ir::DerivativeOp>(&instruction))
        Hoister(dominators, loops).hoist(*derivative);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
