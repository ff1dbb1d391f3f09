#include "passes/liveness.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::passes {
namespace {

using Blocks = SmallPtrSet<BasicBlock*, 16>;

// Adds the blocks that follow `block` without passing one that is in the set already, or is not allowed.
void addFollowers(BasicBlock* block, Blocks& blocks, function_ref<bool(BasicBlock*)> isAllowed) {
  for (SmallVector<BasicBlock*> pending(successors(block)); !pending.empty();)
    if (BasicBlock* next = pending.pop_back_val(); isAllowed(next) && blocks.insert(next).second)
      append_range(pending, successors(next));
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

Liveness::Liveness(Function& function) : dominators_(function), loops_(dominators_) {
  for (Instruction& instruction : instructions(function)) {
    const unsigned position = positions_.size();
    positions_[&instruction] = position;
    if (ir::hasProperty(instruction, ir::kStop)) stops_.add(position, position);
  }
  unsigned number = 0;
  for (auto component = scc_begin(&function); !component.isAtEnd(); ++component, ++number)
    for (BasicBlock* block : *component) components_[block] = number;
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
  const unsigned component = components_.at(start->getParent());
  addFollowers(start->getParent(), followers,
               [&](BasicBlock* block) { return components_.at(block) == component; });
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
  Lifetime lifetime;
  if (usage.uses.empty()) {
    lifetime.start = usage.allocation;
    lifetime.lastUses = {usage.allocation};
    lifetime.span.add(positions_.at(usage.allocation), positions_.at(usage.allocation));
    return lifetime;
  }
  lifetime.start = findStart(usage);

  Blocks escaped;
  for (Instruction* escape : usage.escapes)
    addFollowers(escape->getParent(), escaped, [](BasicBlock*) { return true; });
  Blocks liveIn = findLiveInBlocks(usage, lifetime.start->getParent(), dominators_);
  liveIn.insert(escaped.begin(), escaped.end());

  DenseMap<BasicBlock*, Instruction*> lastUses;
  for (Instruction* use : usage.uses)
    if (Instruction*& last = lastUses[use->getParent()]; !last || last->comesBefore(use)) last = use;
  for (Instruction* escape : usage.escapes)
    lastUses[escape->getParent()] = escape->getParent()->getTerminator();
  for (BasicBlock* block : escaped) lastUses[block] = block->getTerminator();

  SmallVector<BasicBlock*> blocks(liveIn.begin(), liveIn.end());
  if (!liveIn.contains(lifetime.start->getParent())) blocks.push_back(lifetime.start->getParent());
  std::ranges::sort(blocks, {}, [&](BasicBlock* block) { return positions_.at(&block->front()); });
  for (BasicBlock& block : make_pointee_range(blocks)) {
    bool isLiveOut = any_of(successors(&block), [&](BasicBlock* next) { return liveIn.contains(next); });
    Instruction* first = liveIn.contains(&block) ? &block.front() : lifetime.start;
    Instruction* last = isLiveOut ? block.getTerminator() : lastUses.at(&block);
    lifetime.span.add(positions_.at(first), positions_.at(last));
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
