#include "passes/split_sites.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "ir/continuations.h"
#include "ir/shader.h"
#include "passes/block_nest.h"

using namespace llvm;

namespace rl::passes {
namespace {

// A shared region up to this many instructions is cloned into each continuation that reaches it. A yield
// costs about as much as running that many, and keeps code size linear in the number of stops.
constexpr size_t kMaxClonedRegion = 250;

void cutAfter(Instruction* suspend) {
  suspend->getParent()->splitBasicBlock(suspend->getNextNode(), "resume");
}

SmallVector<BasicBlock*> blocksInOrder(Function& shader) {
  DominatorTree dominators(shader);
  BlockNest nest(shader, dominators, LoopInfo(dominators));
  return map_to_vector(nest.nodes(), [](const BlockNest::Node& node) { return node.block; });
}

// Calls `visit` on the region's blocks until it returns false.
template <class Visit>
void walkRegion(BasicBlock* start, Visit visit) {
  SmallSetVector<BasicBlock*, 16> found;
  found.insert(start);
  for (size_t next = 0; next < found.size() && visit(found[next]); ++next)
    if (!endsInStop(*found[next])) found.insert_range(successors(found[next]));
}

bool isLarge(BasicBlock* start) {
  size_t size = 0;
  walkRegion(start, [&](BasicBlock* block) {
    size += std::distance(block->getFirstNonPHIIt(), block->end());
    return size <= kMaxClonedRegion;
  });
  return size > kMaxClonedRegion;
}

// The blocks at which paths from different sites come together.
SmallVector<BasicBlock*> confluences(ArrayRef<BasicBlock*> order) {
  // A block's source is the nearest site or confluence that all its paths come from.
  DenseMap<BasicBlock*, BasicBlock*> sources;
  for (bool changed = true; std::exchange(changed, false);) {
    for (BasicBlock* block : order) {
      BasicBlock* source = block->isEntryBlock() || sources.lookup(block) == block ? block : nullptr;
      for (BasicBlock* from : predecessors(block)) {
        BasicBlock* incoming = endsInStop(*from) ? block : sources.lookup(from);
        if (incoming) source = source && source != incoming ? block : incoming;
      }
      changed |= std::exchange(sources[block], source) != source;
    }
  }
  return filter_to_vector(
      order, [&](BasicBlock* block) { return sources[block] == block && block->hasNPredecessorsOrMore(2); });
}

// Last first, so that a region is measured up to the yields that follow it.
void outlineSharedRegions(Function& shader) {
  SmallVector<BasicBlock*> shared = confluences(blocksInOrder(shader));
  for (BasicBlock* block : reverse(shared)) {
    if (!isLarge(block)) continue;
    IRBuilder<> builder(block, block->getFirstNonPHIIt());
    builder.SetCurrentDebugLocation(block->getFirstNonPHIIt()->getDebugLoc());
    ir::createSuspend(builder, abi::Action::Yield);
    cutAfter(&*block->getFirstNonPHIIt());
  }
}

// A yield would part the lanes of a shader that has no yields at which they could meet again.
bool mayYield(const Function& shader, ArrayRef<ir::SuspendOp*> suspends) {
  return !shader.hasFnAttribute(ir::kKeepsSubgroups) ||
         any_of(suspends, [](ir::SuspendOp* suspend) { return suspend->action() == abi::Action::Yield; });
}

}  // namespace

bool endsInStop(const BasicBlock& block) {
  return isa_and_nonnull<ir::SuspendOp>(block.getTerminator()->getPrevNode());
}

SmallVector<BasicBlock*> regionFrom(BasicBlock* start) {
  SmallVector<BasicBlock*> region;
  walkRegion(start, [&](BasicBlock* block) {
    region.push_back(block);
    return true;
  });
  return region;
}

std::vector<Stop> placeStops(Function& shader) {
  SmallVector<ir::SuspendOp*> suspends = ir::collect<ir::SuspendOp>(shader);
  if (suspends.empty()) return {};
  for (Instruction* suspend : reverse(suspends)) cutAfter(suspend);
  if (mayYield(shader, suspends)) outlineSharedRegions(shader);

  std::vector<Stop> stops;
  for (BasicBlock* block : blocksInOrder(shader))
    if (endsInStop(*block))
      stops.push_back({cast<CallInst>(block->getTerminator()->getPrevNode()), block->getSingleSuccessor()});
  return stops;
}

}  // namespace rl::passes
