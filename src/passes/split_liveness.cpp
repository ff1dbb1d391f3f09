#include "passes/split_liveness.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "ir/values.h"

using namespace llvm;

namespace rl::passes {
namespace {

Crossing livenessOf(Instruction& value, ArrayRef<Stop> stops) {
  unsigned blocks = value.getFunction()->getMaxBlockNumber();
  Crossing crossing{BitVector(stops.size()), BitVector(blocks), BitVector(blocks)};
  SmallVector<BasicBlock*> pending(map_range(value.uses(), ir::blockOfUse));
  while (!pending.empty()) {
    BasicBlock* block = pending.pop_back_val();
    if (block == value.getParent() || crossing.liveIn[block->getNumber()]) continue;
    crossing.liveIn.set(block->getNumber());
    for (BasicBlock* from : predecessors(block)) {
      crossing.liveOut.set(from->getNumber());
      pending.push_back(from);
    }
  }
  for (auto [index, stop] : enumerate(stops))
    crossing.stops[index] = crossing.liveIn[stop.resume->getNumber()];
  return crossing;
}

// Whether nothing that the variable held survives this access.
bool overwritesAll(const Instruction& access, const AllocaInst& variable) {
  if (access.isLifetimeStartOrEnd()) return true;
  const auto* fill = dyn_cast<MemSetInst>(&access);
  return fill && fill->getRawDest() == &variable && fill->getLengthInBytes() &&
         fill->getLengthInBytes()->uge(ir::sizeOf(variable));
}

// The instructions that use the variable's memory; nothing if its address escapes or crosses a stop.
std::optional<SmallVector<Instruction*>> accessesTo(AllocaInst& variable, const Crossings& spilled) {
  SmallVector<Instruction*> accesses;
  SmallSetVector<Instruction*, 16> addresses;
  addresses.insert(&variable);
  for (size_t next = 0; next < addresses.size(); ++next) {
    if (spilled.contains(addresses[next])) return std::nullopt;
    for (Use& use : addresses[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(user))
        addresses.insert(user);
      else if (isa<StoreInst>(user) ? use.getOperandNo() == 1 : isa<LoadInst, CallInst, ICmpInst>(user))
        accesses.push_back(user);
      else
        return std::nullopt;
    }
  }
  return accesses;
}

}  // namespace

Crossings findCrossings(Function& shader, ArrayRef<Stop> stops) {
  Crossings crossings;
  if (stops.empty()) return crossings;
  for (BasicBlock* block : ReversePostOrderTraversal(&shader)) {
    for (Instruction& value : *block) {
      if (isa<AllocaInst>(value) || !value.isUsedOutsideOfBlock(block)) continue;
      Crossing crossing = livenessOf(value, stops);
      if (crossing.stops.any()) crossings.try_emplace(&value, std::move(crossing));
    }
  }
  return crossings;
}

bool outlastsStop(AllocaInst& variable, const Crossings& spilled) {
  std::optional<SmallVector<Instruction*>> accesses = accessesTo(variable, spilled);
  if (!accesses) return true;

  // A block needs what the variable holds on entry if it reads before it overwrites.
  DenseMap<BasicBlock*, Instruction*> overwrites;
  for (Instruction* access : *accesses) {
    if (!overwritesAll(*access, variable)) continue;
    Instruction*& first = overwrites[access->getParent()];
    if (!first || access->comesBefore(first)) first = access;
  }
  SmallSetVector<BasicBlock*, 16> liveIn;
  for (Instruction* access : *accesses) {
    Instruction* overwrite = overwrites.lookup(access->getParent());
    if (!isa<StoreInst>(access) && (!overwrite || access->comesBefore(overwrite)))
      liveIn.insert(access->getParent());
  }
  for (size_t next = 0; next < liveIn.size(); ++next) {
    for (BasicBlock* from : predecessors(liveIn[next])) {
      if (endsInStop(*from)) return true;
      if (!overwrites.contains(from)) liveIn.insert(from);
    }
  }
  return false;
}

}  // namespace rl::passes
