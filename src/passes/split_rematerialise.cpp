#include "passes/split_rematerialise.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/values.h"
#include "ir/views.h"
#include "passes/split_liveness.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr unsigned kMaxDepth = 6;
constexpr unsigned kMaxInstructions = 10;  // about the cost of a spill and a fill
// What is the same for the whole launch is computed once for a batch, and would lose that in the frame.
constexpr unsigned kMaxUniformInstructions = 96;

bool isRepeatable(const Instruction& instruction) {
  if (std::optional<ir::Op> op = ir::opOf(instruction)) return ir::infoOf(*op).effects == ir::Effects::Pure;
  if (isa<LoadInst>(instruction)) return instruction.hasMetadata(LLVMContext::MD_invariant_load);
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->doesNotAccessMemory() && !intrinsic->mayHaveSideEffects();
  return isa<BinaryOperator, UnaryOperator, CastInst, GetElementPtrInst, CmpInst, SelectInst, FreezeInst,
             ExtractElementInst, ExtractValueInst>(instruction);
}

bool dependsOnInvocation(const Instruction& instruction) {
  if (const auto* builtin = dyn_cast<ir::BuiltinOp>(&instruction))
    return builtin->builtin() != ir::Builtin::LaunchSize;
  std::optional<ir::Op> op = ir::opOf(instruction);
  return op && is_contained({ir::Op::Invocation, ir::Op::Frame, ir::Op::CalleeFrame, ir::Op::WorkgroupMemory,
                             ir::Op::RootLocal},
                            *op);
}

// Null for what every continuation has anyway.
Instruction* asComputed(Value* value) {
  return isa<AllocaInst>(value) ? nullptr : dyn_cast<Instruction>(value);
}

class Rematerialiser {
 public:
  Rematerialiser(Function& shader, ArrayRef<Stop> stops)
      : stops_(stops), crossings_(findCrossings(shader, stops)) {
    for (BasicBlock* block : ReversePostOrderTraversal(&shader))
      for (Instruction& instruction : *block)
        if (isRepeatable(instruction) && !dependsOnInvocation(instruction) &&
            all_of(instruction.operand_values(),
                   [&](Value* v) { return isa<Constant>(v) || uniform_.contains(v); }))
          uniform_.insert(&instruction);
  }

  void run() {
    SmallVector<WeakTrackingVH> repeated;
    for (auto& [value, crossing] : crossings_) {
      Recipe recipe;
      if (plan(value, 0, crossing, recipe)) {
        repeatAtUses(value, crossing, recipe);
        repeated.emplace_back(value);
      } else {
        spilled_.insert(value);
      }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(repeated);
  }

 private:
  struct Recipe {
    SmallSetVector<Instruction*, 16> steps;  // operands first
    unsigned cost = 0;
    unsigned uniformCost = 0;
  };

  // A spilled operand is free if it is in the frame at every stop that the value crosses.
  bool isInFrame(Instruction* operand, const Crossing& crossing) const {
    return spilled_.contains(operand) && !crossing.stops.test(crossings_.find(operand)->second.stops);
  }

  bool plan(Value* value, unsigned depth, const Crossing& crossing, Recipe& recipe) const {
    Instruction* step = asComputed(value);
    if (!step || recipe.steps.contains(step) || isInFrame(step, crossing)) return true;
    if (!isRepeatable(*step)) return false;
    if (uniform_.contains(step)) {
      if (++recipe.uniformCost > kMaxUniformInstructions) return false;
    } else if (++depth > kMaxDepth || ++recipe.cost > kMaxInstructions) {
      return false;
    }
    if (!all_of(step->operand_values(),
                [&](Value* operand) { return plan(operand, depth, crossing, recipe); }))
      return false;
    recipe.steps.insert(step);
    return true;
  }

  // The blocks that the value can reach across a stop.
  SmallPtrSet<BasicBlock*, 16> blocksAfterStops(const Crossing& crossing) const {
    SmallPtrSet<BasicBlock*, 16> after;
    SmallVector<BasicBlock*> pending;
    for (unsigned stop : crossing.stops.set_bits()) pending.push_back(stops_[stop].resume);
    while (!pending.empty()) {
      BasicBlock* block = pending.pop_back_val();
      if (crossing.liveIn[block->getNumber()] && after.insert(block).second)
        append_range(pending, successors(block));
    }
    return after;
  }

  void repeatAtUses(Instruction* value, const Crossing& crossing, const Recipe& recipe) {
    SmallPtrSet<BasicBlock*, 16> after = blocksAfterStops(crossing);
    for (Use* use : to_vector(make_pointer_range(value->uses()))) {
      BasicBlock* block = ir::blockOfUse(*use);
      if (after.contains(block)) use->set(repeatIn(block, recipe));
    }
  }

  // The copies in a block are shared, and stay in front of its own instructions.
  Instruction* repeatIn(BasicBlock* block, const Recipe& recipe) {
    BasicBlock::iterator position = firstOwn_.try_emplace(block, block->getFirstNonPHIIt()).first->second;
    for (Instruction* step : recipe.steps) {
      if (copies_.contains({block, step})) continue;
      Instruction* copy = step->clone();
      for (Use& operand : copy->operands())
        if (Instruction* copied = copies_.lookup({block, operand.get()})) operand.set(copied);
      copy->insertBefore(position);
      copy->setName(step->getName());
      copies_[{block, step}] = copy;
    }
    return copies_.at({block, recipe.steps.back()});
  }

  ArrayRef<Stop> stops_;
  Crossings crossings_;
  SmallPtrSet<Value*, 32> uniform_;
  SmallPtrSet<Instruction*, 32> spilled_;
  DenseMap<std::pair<BasicBlock*, Value*>, Instruction*> copies_;
  DenseMap<BasicBlock*, BasicBlock::iterator> firstOwn_;
};

}  // namespace

void rematerialise(Function& shader, ArrayRef<Stop> stops) {
  if (!stops.empty()) Rematerialiser(shader, stops).run();
}

}  // namespace rl::passes
