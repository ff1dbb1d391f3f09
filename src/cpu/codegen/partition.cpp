#include "cpu/codegen/partition.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/values.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using Nodes = ArrayRef<passes::BlockNest::Node>;

// From the end, so that each instruction moves once.
void splitLongBlocks(Function& function, unsigned size) {
  for (BasicBlock* block : to_vector(make_pointer_range(function))) {
    const auto body = to_vector(make_pointer_range(make_range(block->getFirstNonPHIIt(), block->end())));
    for (size_t end = body.size(); end > size; end -= size) block->splitBasicBlock(body[end - size]);
  }
}

size_t lengthOfFirstPart(Nodes nodes, const LoopInfo& loops, unsigned size) {
  size_t length = 0, instructions = 0;
  unsigned fewestLoops = ~0u;
  for (auto [position, node] : enumerate(nodes)) {
    const unsigned cutLoops = loops.getLoopDepth(node.block) - loops.isLoopHeader(node.block);
    if (instructions >= size && cutLoops < fewestLoops) {
      length = position;
      fewestLoops = cutLoops;
    }
    if (instructions >= 2 * size) return length;
    instructions += node.block->size();
  }
  return nodes.size();
}

// A value from outside a loop is needed until the loop's end.
unsigned lastPositionThatNeeds(const Instruction& value, const passes::BlockNest& nest,
                               const LoopInfo& loops) {
  unsigned last = 0;
  for (const Use& use : value.uses()) {
    for (BasicBlock* block : {cast<Instruction>(use.getUser())->getParent(), ir::blockOfUse(use)}) {
      last = std::max(last, nest.positionOf(block));
      for (Loop* loop = loops.getLoopFor(block); loop && !loop->contains(&value);
           loop = loop->getParentLoop())
        last = std::max(last, nest.endOf(*loop) - 1);
    }
  }
  return last;
}

}  // namespace

Partition partition(Function& function, unsigned size) {
  EliminateUnreachableBlocks(function);
  splitLongBlocks(function, size);
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const passes::BlockNest nest(function, dominators, loops);

  Partition result;
  std::vector<unsigned> partAt;
  for (Nodes rest = nest.nodes(); !rest.empty();) {
    const size_t length = lengthOfFirstPart(rest, loops, size);
    partAt.insert(partAt.end(), length, result.parts.size());
    result.parts.emplace_back(
        map_range(rest.take_front(length), std::mem_fn(&passes::BlockNest::Node::block)));
    rest = rest.drop_front(length);
  }
  for (Instruction& value : instructions(function))
    if (value.isUsedOutsideOfBlock(value.getParent()) || any_of(value.users(), IsaPred<PHINode>))
      result.lastPart[&value] = partAt[lastPositionThatNeeds(value, nest, loops)];
  return result;
}

}  // namespace rl::cpu
