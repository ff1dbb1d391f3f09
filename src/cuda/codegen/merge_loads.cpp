#include "cuda/codegen/merge_loads.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "ir/ops.h"

using namespace llvm;

namespace rl::cuda {
namespace {

constexpr int64_t kWord = 4, kRow = 16;
// The test must save this many loads.
constexpr size_t kLeastSaving = 3;

struct Read {
  LoadInst* load;
  int64_t offset;
};

// Loads from one base, in order, with no write between them.
using Group = SmallVector<Read>;

std::pair<Value*, int64_t> splitAddress(LoadInst& load) {
  int64_t offset = 0;
  Value* base = GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  return {base, offset};
}

bool readsDeviceWord(LoadInst& load) {
  return load.isSimple() && (load.getType()->isFloatTy() || load.getType()->isIntegerTy(32)) &&
         !load.hasMetadata(LLVMContext::MD_invariant_load) &&
         isa<IntToPtrInst>(getUnderlyingObject(load.getPointerOperand()));
}

void findGroups(BasicBlock& block, std::vector<Group>& groups) {
  DenseMap<Value*, size_t> open;
  for (Instruction& instruction : block) {
    if (instruction.mayWriteToMemory()) open.clear();
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || !readsDeviceWord(*load)) continue;
    auto [base, offset] = splitAddress(*load);
    if (offset < 0 || offset % kWord) continue;
    auto [entry, isNew] = open.try_emplace(base, groups.size());
    if (isNew) groups.emplace_back();
    groups[entry->second].push_back({load, offset});
  }
}

bool merge(const Group& group) {
  std::map<int64_t, Value*> rows;
  for (const Read& read : group) rows[read.offset / kRow] = nullptr;
  if (rows.size() + kLeastSaving > group.size()) return false;

  LoadInst* first = group.front().load;
  Value* base = splitAddress(*first).first;
  IRBuilder<> builder(first);
  Value* isAligned =
      builder.CreateIsNull(builder.CreateAnd(builder.CreatePtrToInt(base, builder.getInt32Ty()), kRow - 1));
  Instruction *byRows = nullptr, *byWords = nullptr;
  SplitBlockAndInsertIfThenElse(isAligned, first, &byRows, &byWords,
                                MDBuilder(builder.getContext()).createLikelyBranchWeights());
  BasicBlock* after = first->getParent();
  IRBuilder<> wide(byRows), narrow(byWords);
  for (auto& [index, row] : rows)
    row = wide.CreateAlignedLoad(FixedVectorType::get(wide.getInt32Ty(), kRow / kWord),
                                 ir::createOffset(wide, base, index * kRow), Align(kRow));
  for (auto [load, offset] : group) {
    PHINode* word = PHINode::Create(load->getType(), 2, "", after->getFirstNonPHIIt());
    Value* bits = wide.CreateExtractElement(rows[offset / kRow], offset % kRow / kWord);
    word->addIncoming(wide.CreateBitCast(bits, load->getType()), byRows->getParent());
    word->addIncoming(
        narrow.CreateAlignedLoad(load->getType(), ir::createOffset(narrow, base, offset), Align(kWord)),
        byWords->getParent());
    ir::replace(load, word);
  }
  return true;
}

}  // namespace

PreservedAnalyses MergeLoadsPass::run(Function& function, FunctionAnalysisManager&) {
  std::vector<Group> groups;
  for (BasicBlock& block : function) findGroups(block, groups);
  return count_if(groups, merge) ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

}  // namespace rl::cuda
