#include "cpu/codegen/divergence.h"

#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/wide_calls.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// Whether a varying operand makes the user's result vary.
bool spreadsTo(const Use& use) {
  std::optional<ir::Op> op = ir::opOf(*use.getUser());
  return op != ir::Op::SubgroupBallot && (op != ir::Op::SubgroupShuffle || use.getOperandNo() == 1);
}

// 0 unless the use is the address of a plain, aligned access to a scalar.
uint64_t accessSize(const Use& use) {
  auto* access = cast<Instruction>(use.getUser());
  if (!isa<LoadInst, StoreInst>(access) || use.getOperandNo() != access->getNumOperands() - 1) return 0;
  Type* type = getLoadStoreType(access);
  if (access->isAtomic() || !VectorType::isValidElementType(type)) return 0;
  uint64_t bits = access->getDataLayout().getTypeSizeInBits(type);
  return isPowerOf2_64(bits) && getLoadStoreAlignment(access) >= bits / 8 ? bits / 8 : 0;
}

// The variable, and the addresses at offsets from it.
SmallVector<Value*> addressesIn(Value& variable) {
  SmallVector<Value*> addresses{&variable};
  for (size_t next = 0; next < addresses.size(); ++next)
    copy_if(addresses[next]->users(), std::back_inserter(addresses), IsaPred<GetElementPtrInst>);
  return addresses;
}

}  // namespace

uint64_t commonAccessSize(Value& variable) {
  uint64_t common = 0;
  for (Value* address : addressesIn(variable)) {
    for (Use& use : address->uses()) {
      if (isa<GetElementPtrInst>(use.getUser())) continue;
      uint64_t size = accessSize(use);
      if (!size || (common && size != common)) return 0;
      common = size;
    }
  }
  return common;
}

Divergence::Divergence(Function& function, const passes::BlockNest& nest, const LoopInfo& loops,
                       bool interleavesFrame)
    : nest_(nest), loops_(loops), plans_(nest.nodes().size()) {
  for (AllocaInst* variable : ir::collect<AllocaInst>(function))
    if (commonAccessSize(*variable)) interleave(*variable);
  mark(function.getArg(kInvocationParameter));
  if (interleavesFrame)
    interleave(*function.getArg(kFrameParameter));
  else
    mark(function.getArg(kFrameParameter));
  for (const Instruction& instruction : instructions(function))
    if (isSource(instruction)) mark(&instruction);
  findCertainBlocks();

  for (bool changed = true; changed;) {
    size_t known = varying_.size();
    for (unsigned position : seq<unsigned>(plans_.size())) planBlock(position);
    changed = findDivergentLoops() || varying_.size() != known;
  }
}

void Divergence::interleave(Value& variable) {
  for (Value* address : addressesIn(variable)) interleaved_[address] = &variable;
}

bool Divergence::isSource(const Instruction& instruction) const {
  if (isa<AllocaInst>(instruction)) return !interleavedVariable(&instruction);
  if (isa<LoadInst, StoreInst>(instruction))
    return interleavedVariable(getLoadStorePointerOperand(&instruction));
  if (std::optional<ir::Op> op = ir::opOf(instruction))
    return op == ir::Op::SubgroupLane || op == ir::Op::Derivative;
  // The twin of a general routine is the quicker one, even for uniform operands.
  if (callsGeneralRoutine(instruction)) return true;
  return instruction.mayWriteToMemory() && !isa<FenceInst>(instruction);
}

void Divergence::mark(const Value* value) {
  SmallVector<const Value*> pending{value};
  while (!pending.empty()) {
    const Value* next = pending.pop_back_val();
    if (!varying_.insert(next).second) continue;
    for (const Use& use : next->uses())
      if (spreadsTo(use)) pending.push_back(use.getUser());
  }
}

// All lanes of a parent reach a child if no edge jumps over it. Positions are doubled, so that a back edge
// can lead to a point between its loop's last block and the next.
void Divergence::findCertainBlocks() {
  ArrayRef<passes::BlockNest::Node> nodes = nest_.nodes();
  std::vector<unsigned> reach(nodes.size());
  for (auto [position, node] : enumerate(nodes)) {
    if (succ_empty(node.block)) reach[position] = ~0u;
    for (BasicBlock* next : successors(node.block)) {
      unsigned target = nest_.positionOf(next);
      reach[position] = std::max(
          reach[position], target > position ? 2 * target : 2 * nest_.endOf(*loops_.getLoopFor(next)) - 1);
    }
  }
  std::vector<unsigned> subtreeReach = reach;
  for (unsigned position : reverse(seq<unsigned>(nodes.size())))
    subtreeReach[nodes[position].parent] =
        std::max(subtreeReach[nodes[position].parent], subtreeReach[position]);

  isCertain_.assign(nodes.size(), true);
  for (unsigned position : seq<unsigned>(1, nodes.size())) {
    unsigned& earlier = reach[nodes[position].parent];
    isCertain_[position] = earlier <= 2 * position;
    earlier = std::max(earlier, subtreeReach[position]);
  }
}

bool Divergence::leavesDivergentLoop(const BasicBlock* from, const BasicBlock* to) const {
  for (Loop* loop = loops_.getLoopFor(from); loop && !loop->contains(to); loop = loop->getParentLoop())
    if (diverges(loop)) return true;
  return false;
}

void Divergence::planBlock(unsigned position) {
  const passes::BlockNest::Node& node = nest_.nodes()[position];
  const BasicBlock* block = node.block;
  BlockPlan& plan = plans_[position];
  if (position == 0 || loops_.isLoopHeader(block)) {
    bool hasOwnMask = position == 0 || diverges(loops_.getLoopFor(block));
    plan.maskOwner = hasOwnMask ? block : plans_[node.parent].maskOwner;
    return;
  }

  const BasicBlock* common = planOf(*pred_begin(block)).maskOwner;
  plan.hasOneWayIn = all_of(predecessors(block), [&](const BasicBlock* from) {
    return planOf(from).maskOwner == common && !varies(from->getTerminator()) &&
           !leavesDivergentLoop(from, block);
  });
  if (isCertain_[position]) {
    const passes::BlockNest::Node& parent = nest_.nodes()[node.parent];
    Loop* loop = loops_.getLoopFor(parent.block);
    bool followsLoop = loop && !loop->contains(block);
    plan.maskOwner = plans_[followsLoop ? parent.parent : node.parent].maskOwner;
  } else {
    plan.entry = plan.hasOneWayIn ? Entry::Flagged : Entry::Masked;
    plan.maskOwner = plan.hasOneWayIn ? common : block;
  }
  if (!plan.hasOneWayIn)
    for (const PHINode& phi : block->phis()) mark(&phi);
}

bool Divergence::findDivergentLoops() {
  size_t known = divergentLoops_.size();
  for (Loop* loop : loops_.getLoopsInPreorder()) {
    SmallVector<BasicBlock*> deciding{loop->getLoopLatch()};
    loop->getExitingBlocks(deciding);
    if (any_of(deciding, [&](BasicBlock* block) {
          return varies(block->getTerminator()) ||
                 planOf(block).maskOwner != planOf(loop->getHeader()).maskOwner;
        }))
      divergentLoops_.insert(loop);
  }
  return divergentLoops_.size() != known;
}

}  // namespace rl::cpu
