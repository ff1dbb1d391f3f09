#include "cpu/codegen/cluster_accesses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>

#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/word_access.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// Bounds on the alias queries for one instruction.
constexpr size_t kMaxCluster = 64;
constexpr size_t kMaxOpenClusters = 8;

void sinkStores(BasicBlock& block, AAResults& aliases) {
  using Cluster = std::pair<Value*, SmallVector<StoreInst*>>;
  SmallVector<Cluster> open;
  auto close = [](const Cluster& cluster) {
    for (StoreInst* store : drop_end(cluster.second)) store->moveBefore(cluster.second.back()->getIterator());
    return true;
  };
  for (Instruction& instruction : block) {
    if (!instruction.mayReadOrWriteMemory() || instruction.hasMetadata(LLVMContext::MD_invariant_load))
      continue;
    auto conflicts = [&](StoreInst* store) {
      return isModOrRefSet(aliases.getModRefInfo(&instruction, MemoryLocation::get(store)));
    };
    erase_if(open, [&](const Cluster& cluster) {
      bool isFull = cluster.second.size() == kMaxCluster ||
                    (open.size() > kMaxOpenClusters && &cluster == open.begin());
      return (isFull || any_of(cluster.second, conflicts)) && close(cluster);
    });
    if (!isa<StoreInst>(instruction) || !wordsOf(instruction)) continue;
    Value* base = splitAddress(instruction).base;
    auto* cluster = find_if(open, [&](const Cluster& other) { return other.first == base; });
    if (cluster == open.end()) cluster = &open.emplace_back(base, SmallVector<StoreInst*>());
    cluster->second.push_back(cast<StoreInst>(&instruction));
  }
  for_each(open, close);
}

// Pushed and root words are the same for all lanes. Loading them early would only hold registers.
bool readsGlobals(const LoadInst& load, const Value* base) {
  const auto* parameter = dyn_cast<Argument>(base);
  return parameter && parameter->getArgNo() == kGlobalsParameter &&
         load.hasMetadata(LLVMContext::MD_invariant_load);
}

void hoistLoads(BasicBlock& block, AAResults& aliases) {
  struct Cluster {
    Instruction* last;
    size_t writesBefore;
  };
  DenseMap<Value*, Cluster> clusters;
  SmallVector<Instruction*> writes;
  for (Instruction& instruction : make_early_inc_range(block)) {
    if (instruction.mayWriteToMemory()) writes.push_back(&instruction);
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || !wordsOf(*load)) continue;
    auto [base, offset] = splitAddress(*load);
    if (readsGlobals(*load, base)) continue;
    auto [entry, isNew] = clusters.try_emplace(base, load, writes.size());
    if (isNew) continue;

    Cluster& cluster = entry->second;
    ArrayRef<Instruction*> passed = ArrayRef(writes).drop_front(cluster.writesBefore);
    auto clobbers = [&](Instruction* write) {
      return isModSet(aliases.getModRefInfo(write, MemoryLocation::get(load)));
    };
    if (load->hasMetadata(LLVMContext::MD_invariant_load) ||
        (passed.size() <= kMaxCluster && none_of(passed, clobbers))) {
      load->moveAfter(cluster.last);
      IRBuilder<> builder(load);
      load->setOperand(0, ir::createOffset(builder, base, offset));
      cluster.last = load;
    } else {
      cluster = {load, writes.size()};
    }
  }
}

}  // namespace

PreservedAnalyses ClusterAccessesPass::run(Function& function, FunctionAnalysisManager& analyses) {
  AAResults& aliases = analyses.getResult<AAManager>(function);
  for (BasicBlock& block : function) {
    sinkStores(block, aliases);
    hoistLoads(block, aliases);
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cpu
