#include "passes/limits.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr unsigned kMaxBranches = 65536;
constexpr unsigned kMaxStops = 4096;
constexpr unsigned kMaxBranchDepth = 2048;
constexpr unsigned kMaxLoopDepth = 256;

// Each case of a switch is one.
size_t countBranches(const Function& function) {
  size_t count = 0;
  for (const BasicBlock& block : function) count += std::max(succ_size(&block), 1u) - 1;
  return count;
}

bool stops(const Instruction& instruction) {
  return ir::hasProperty(instruction, ir::kStop) || ir::opOf(instruction) == ir::Op::QueryProceed;
}

// A block is one level deeper than its immediate dominator, unless every way from that leads to it.
bool branchesNestTooDeep(Function& function, const DominatorTree& tree) {
  const PostDominatorTree ends(function);
  DenseMap<const DomTreeNode*, unsigned> depths;
  for (const DomTreeNode* node : drop_begin(depth_first(tree.getRootNode()))) {
    const DomTreeNode* parent = node->getIDom();
    const unsigned depth = depths.lookup(parent) + !ends.dominates(node->getBlock(), parent->getBlock());
    if (depth > kMaxBranchDepth) return true;
    depths[node] = depth;
  }
  return false;
}

// Finds inner loops first, and folds each into its header, so that no block is walked twice. LLVM's LoopInfo
// would take the square of the depth.
bool loopsNestTooDeep(const DominatorTree& tree) {
  DenseMap<BasicBlock*, BasicBlock*> foldedInto;
  DenseMap<BasicBlock*, unsigned> depthInside;
  for (const DomTreeNode* node : post_order(tree.getRootNode())) {
    BasicBlock* header = node->getBlock();
    SmallVector<BasicBlock*> pending;
    copy_if(predecessors(header), std::back_inserter(pending),
            [&](BasicBlock* latch) { return tree.dominates(header, latch); });
    unsigned depth = 0;
    while (!pending.empty()) {
      BasicBlock* block = pending.pop_back_val();
      if (!tree.isReachableFromEntry(block)) continue;
      while (BasicBlock* outer = foldedInto.lookup(block)) block = outer;
      depth = std::max(depth, depthInside.lookup(block) + 1);
      if (block == header) continue;
      foldedInto[block] = header;
      append_range(pending, predecessors(block));
    }
    if (depth > kMaxLoopDepth) return true;
    depthInside[header] = depth;
  }
  return false;
}

}  // namespace

Status checkLimits(Module& module) {
  for (Function& function : module) {
    if (size_t(count_if(instructions(function), stops)) > kMaxStops)
      return invalidInput("the shader has more than ", kMaxStops,
                          " traces, callables, proceeds and barriers");
    const size_t branches = countBranches(function);
    if (branches > kMaxBranches) return invalidInput("the shader has more than ", kMaxBranches, " branches");
    if (function.size() <= kMaxLoopDepth) continue;
    const DominatorTree tree(function);
    if (loopsNestTooDeep(tree)) return invalidInput("loops nest more than ", kMaxLoopDepth, " deep");
    if (branches > kMaxBranchDepth && branchesNestTooDeep(function, tree))
      return invalidInput("branches nest more than ", kMaxBranchDepth, " deep");
  }
  return {};
}

}  // namespace rl::passes
