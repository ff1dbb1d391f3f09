#include "passes/liveness.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::passes {
namespace {

using Blocks = df_iterator_default_set<BasicBlock*, 16>;

// Adds the blocks that follow `block` without passing one that is in the set already.
void addFollowers(BasicBlock* block, Blocks& blocks) {
  for (BasicBlock* successor : successors(block))
    for ([[maybe_unused]] BasicBlock* added : depth_first_ext(successor, blocks)) continue;
}

Blocks findLiveInBlocks(const Usage& usage, BasicBlock* startBlock, const DominatorTree& dominators) {
  Blocks liveIn;
  SmallVector<BasicBlock*> pending;
  for (Instruction* use : usage.uses) pending.push_back(use->getParent());
  while (!pending.empty()) {
    BasicBlock* block = pending.pop_back_val();
    if (block != startBlock && dominators.isReachableFromEntry(block) && liveIn.insert(block).second)
      append_range(pending, predecessors(block));
  }
  return liveIn;
}

}  // namespace

Liveness::Liveness(Function& function) : function_(function), dominators_(function), loops_(dominators_) {
  for (Instruction& instruction : instructions(function)) {
    positions_[&instruction] = stops_.size();
    stops_.push_back(ir::hasProperty(instruction, ir::kStop));
  }
}

Instruction* Liveness::above(const BasicBlock* block) const {
  return dominators_.getNode(block)->getIDom()->getBlock()->getTerminator();
}

// In `for (;;) { if (later) read(x); write(x); other(); }` the first use is in the loop, and yet x must
// survive other(). Only a cycle that passes the allocation, or a start that overwrites, carries nothing.
Instruction* Liveness::hoistAboveCarryingCycles(Instruction* start, const Usage& usage) const {
  if (is_contained(usage.overwrites, start)) return start;
  BasicBlock* fresh =
      dominators_.dominates(usage.allocation, start) ? usage.allocation->getParent() : nullptr;
  Blocks followers;
  followers.insert(fresh);
  addFollowers(start->getParent(), followers);
  while (start->getParent() != fresh && followers.contains(start->getParent()))
    start = above(start->getParent());
  return start;
}

Instruction* Liveness::findStart(const Usage& usage) const {
  Instruction* start = usage.uses.front();
  for (Instruction* use : usage.uses) start = dominators_.findNearestCommonDominator(start, use);
  start = hoistAboveCarryingCycles(start, usage);
  // A lifetime that leaves a loop covers all of it.
  while (const Loop* loop = loops_.getLoopFor(start->getParent())) {
    if (usage.escapes.empty() && all_of(usage.uses, [&](Instruction* use) { return loop->contains(use); }))
      break;
    start = above(loop->getHeader());
  }
  return start;
}

Lifetime Liveness::lifetimeOf(Usage usage) const {
  auto isDead = [&](Instruction* use) { return !dominators_.isReachableFromEntry(use->getParent()); };
  erase_if(usage.uses, isDead);
  erase_if(usage.escapes, isDead);
  Lifetime lifetime{.span = BitVector(stops_.size())};
  if (usage.uses.empty()) {
    lifetime.start = usage.allocation;
    lifetime.lastUses = {usage.allocation};
    lifetime.span.set(positions_.at(usage.allocation));
    return lifetime;
  }
  lifetime.start = findStart(usage);

  Blocks escaped;
  for (Instruction* escape : usage.escapes) addFollowers(escape->getParent(), escaped);
  Blocks liveIn = findLiveInBlocks(usage, lifetime.start->getParent(), dominators_);
  liveIn.insert(escaped.begin(), escaped.end());

  DenseMap<BasicBlock*, Instruction*> lastUses;
  for (Instruction* use : usage.uses)
    if (Instruction*& last = lastUses[use->getParent()]; !last || last->comesBefore(use)) last = use;
  for (Instruction* escape : usage.escapes)
    lastUses[escape->getParent()] = escape->getParent()->getTerminator();
  for (BasicBlock* block : escaped) lastUses[block] = block->getTerminator();

  for (BasicBlock& block : function_) {
    if (!liveIn.contains(&block) && &block != lifetime.start->getParent()) continue;
    bool isLiveOut = any_of(successors(&block), [&](BasicBlock* next) { return liveIn.contains(next); });
    Instruction* first = liveIn.contains(&block) ? &block.front() : lifetime.start;
    Instruction* last = isLiveOut ? block.getTerminator() : lastUses.at(&block);
    lifetime.span.set(positions_.at(first), positions_.at(last) + 1);
    if (!isLiveOut) {
      lifetime.lastUses.push_back(last);
      continue;
    }
    for (BasicBlock* next : SmallSetVector<BasicBlock*, 4>(succ_begin(&block), succ_end(&block)))
      if (!liveIn.contains(next)) lifetime.endEdges.emplace_back(&block, next);
  }
  return lifetime;
}

void markLifetimes(AllocaInst& variable, ArrayRef<Lifetime> lifetimes) {
  // Starts go in first, so that an end at the same place comes before them.
  for (const Lifetime& lifetime : lifetimes) IRBuilder<>(lifetime.start).CreateLifetimeStart(&variable);
  for (const Lifetime& lifetime : lifetimes) {
    for (Instruction* last : lifetime.lastUses)
      IRBuilder<>(last->isTerminator() ? last : last->getNextNode()).CreateLifetimeEnd(&variable);
    for (auto [from, to] : lifetime.endEdges) {
      BasicBlock* block = to->getUniquePredecessor() ? to : SplitBlockPredecessors(to, from, ".end");
      IRBuilder<>(&*block->getFirstInsertionPt()).CreateLifetimeEnd(&variable);
    }
  }
}

}  // namespace rl::passes
