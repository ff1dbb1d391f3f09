#include "cpu/codegen/linearise.h"

#include <llvm/IR/MDBuilder.h>

#include "abi/invocation.h"

using namespace llvm;

namespace rl::cpu {

using Entry = Divergence::Entry;

AllocaInst* Lineariser::createVariable(Type* type, const Twine& name) {
  return allVariables_.emplace_back(builder_.createVariable(type, name));
}

Value* Lineariser::load(AllocaInst* variable) {
  return builder_.CreateLoad(variable->getAllocatedType(), variable);
}

// No lane has come to the block yet. Poison keeps its phis' earlier values from staying live.
void Lineariser::reset(BasicBlock* block) {
  const Divergence::BlockPlan& plan = divergence_.planOf(block);
  if (plan.entry != Entry::Certain || loops_.isLoopHeader(block)) {
    Type* type = plan.maskOwner == block ? builder_.wideType(builder_.getInt1Ty()) : builder_.getInt1Ty();
    variables_[block] = createVariable(type, block->getName() + ".lanes");
    builder_.CreateStore(Constant::getNullValue(type), variables_[block]);
  }
  for (PHINode& phi : block->phis()) {
    Type* type = divergence_.varies(&phi) ? builder_.wideType(phi.getType()) : phi.getType();
    variables_[&phi] = createVariable(type, phi.getName());
    builder_.CreateStore(PoisonValue::get(type), variables_[&phi]);
  }
}

void Lineariser::resetChildren(unsigned position, bool afterLoop) {
  ArrayRef<passes::BlockNest::Node> nodes = nest_.nodes();
  Loop* loop = loops_.getLoopFor(nodes[position].block);
  for (unsigned child = position + 1; child < nodes[position].end; child = nodes[child].end)
    if (afterLoop == (loop && !loop->contains(nodes[child].block))) reset(nodes[child].block);
}

void Lineariser::guard(Value* isEntered, const passes::BlockNest::Node& node) {
  BasicBlock* entered = builder_.createBlock("entered");
  BasicBlock* skipped = builder_.createBlock("skipped");
  MDBuilder weights(builder_.getContext());
  builder_.CreateCondBr(
      isEntered, entered, skipped,
      Widener::isRarelyEntered(*node.block) ? weights.createUnlikelyBranchWeights() : nullptr);
  builder_.SetInsertPoint(entered);
  scopes_.push_back({node.end, skipped, nullptr});
}

void Lineariser::enter(unsigned position) {
  const passes::BlockNest::Node& node = nest_.nodes()[position];
  BasicBlock* block = node.block;
  Entry entry = divergence_.planOf(block).entry;
  if (entry == Entry::Flagged) guard(load(variables_[block]), node);
  if (entry == Entry::Masked) {
    masks_[block] = load(variables_[block]);
    if (node.end > position + 1 || !Widener::isSafeWithoutLanes(*block))
      guard(builder_.anyLane(masks_[block]), node);
  }
  if (loops_.isLoopHeader(block)) {
    resetChildren(position, true);
    BasicBlock* loop = builder_.createBlock(block->getName());
    builder_.CreateBr(loop);
    builder_.SetInsertPoint(loop);
    scopes_.push_back({nest_.endOf(*loops_.getLoopFor(block)), loop, block});
    AllocaInst* lanes = variables_[block];
    masks_[block] = load(lanes);
    builder_.CreateStore(Constant::getNullValue(lanes->getAllocatedType()), lanes);
  }
  for (PHINode& phi : block->phis()) values_.set(&phi, load(variables_[&phi]));
  resetChildren(position, false);
}

void Lineariser::close(const Scope& scope) {
  BasicBlock* after = scope.target;
  if (scope.header) {
    Value* again = load(variables_[scope.header]);
    after = builder_.createBlock("loop.done");
    builder_.CreateCondBr(again->getType()->isVectorTy() ? builder_.anyLane(again) : again, scope.target,
                          after);
  } else {
    builder_.CreateBr(after);
  }
  after->moveAfter(builder_.GetInsertBlock());
  builder_.SetInsertPoint(after);
}

// Where many paths meet, as after a switch, each changes few variables. A phi starts as the value that most
// edges bring, and those edges then cost nothing.
void Lineariser::presetPhis(unsigned position) {
  ArrayRef<passes::BlockNest::Node> nodes = nest_.nodes();
  Loop* loop = loops_.getLoopFor(nodes[position].block);
  for (unsigned child = position + 1; child < nodes[position].end; child = nodes[child].end) {
    BasicBlock* block = nodes[child].block;
    if (loops_.getLoopFor(block) != loop) continue;
    for (PHINode& phi : block->phis()) {
      SmallDenseMap<Value*, unsigned> counts;
      unsigned most = 1;
      for (Value* incoming : phi.incoming_values()) {
        if ((isa<Instruction>(incoming) && !values_.has(incoming)) || ++counts[incoming] <= most) continue;
        ++most;
        presets_[&phi] = incoming;
      }
      if (most > 1) builder_.CreateStore(inFormOf(phi, presets_[&phi]), variables_[&phi]);
    }
  }
}

// `isTaken` is null where the branch diverges.
void Lineariser::followEdge(BasicBlock* from, BasicBlock* to, Value* isTaken, Value* mask) {
  if (AllocaInst* lanes = variables_.lookup(to))
    builder_.CreateStore(
        builder_.CreateOr(load(lanes), lanes->getAllocatedType()->isVectorTy() ? mask : isTaken), lanes);

  // The first edge may write every lane, as later edges overwrite their own. So may a back edge: lanes that
  // have left took their values with them.
  bool mayOverwrite =
      loops_.isLoopHeader(to) || (reached_.insert(to).second && !divergence_.leavesDivergentLoop(from, to));
  for (PHINode& phi : to->phis()) {
    Value* incoming = phi.getIncomingValueForBlock(from);
    Value* preset = presets_.lookup(&phi);
    if (incoming == preset) continue;
    bool overwrites = mayOverwrite && !preset;
    Value* value = inFormOf(phi, incoming);
    AllocaInst* variable = variables_[&phi];
    if (!overwrites && !divergence_.planOf(to).hasOneWayIn)
      value = builder_.blend(mask, value, load(variable));
    else if (!overwrites && isTaken != builder_.getTrue())
      value = builder_.CreateSelect(isTaken, value, load(variable));
    builder_.CreateStore(value, variable);
  }
}

void Lineariser::leave(BasicBlock* block) {
  Value* mask = maskOf(block);
  Instruction* end = block->getTerminator();
  builder_.SetCurrentDebugLocation(end->getDebugLoc());
  if (auto* result = dyn_cast<ReturnInst>(end)) {
    Value* outcomes = values_.wide(result->getReturnValue());
    bool hasAllLanes = divergence_.planOf(block).maskOwner->isEntryBlock();
    builder_.CreateStore(
        hasAllLanes ? builder_.CreateFreeze(outcomes) : builder_.blend(mask, outcomes, load(result_)),
        result_);
  }
  auto* branch = dyn_cast<BranchInst>(end);
  if (!branch) return;
  if (branch->isUnconditional()) return followEdge(block, branch->getSuccessor(0), builder_.getTrue(), mask);

  Value* condition = values_.get(branch->getCondition());
  for (unsigned side : {0, 1}) {
    Value* holds = side == 0 ? condition : builder_.CreateNot(condition);
    if (divergence_.varies(branch))
      followEdge(block, branch->getSuccessor(side), nullptr, builder_.CreateAnd(mask, holds));
    else
      followEdge(block, branch->getSuccessor(side), holds,
                 builder_.CreateSelect(holds, mask, Constant::getNullValue(mask->getType())));
  }
}

Value* Lineariser::run(Value* mask) {
  masks_[nest_.nodes()[0].block] = mask;
  result_ = createVariable(builder_.wideType(builder_.getInt32Ty()), "outcome");
  builder_.CreateStore(builder_.splat(builder_.getInt32(abi::packOutcome(abi::Action::Finish, 0))), result_);
  for (auto [position, node] : enumerate(nest_.nodes())) {
    enter(position);
    widener_.widen(*node.block, maskOf(node.block));
    presetPhis(position);
    leave(node.block);
    while (!scopes_.empty() && scopes_.back().end == position + 1) close(scopes_.pop_back_val());
  }
  return load(result_);
}

}  // namespace rl::cpu
