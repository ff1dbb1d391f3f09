#include "passes/drop_payload_copies.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

#include "passes/arguments.h"
#include "passes/variable_fields.h"

using namespace llvm;

namespace rl::passes {

PreservedAnalyses DropPayloadCopiesPass::run(Function& function, FunctionAnalysisManager&) {
  Argument* payload = payloadOf(function);
  if (!payload) return PreservedAnalyses::all();
  DenseMap<const Value*, uint64_t> loadOffsets;
  SmallVector<std::pair<StoreInst*, uint64_t>> stores;
  for (auto [use, offset] : usesAtConstantOffsets(*payload)) {
    User* access = use->getUser();
    if (getLoadStorePointerOperand(access) != use->get()) return PreservedAnalyses::all();
    if (auto* store = dyn_cast<StoreInst>(access))
      stores.emplace_back(store, offset);
    else
      loadOffsets[access] = offset;
  }

  auto bytesOf = [&](const StoreInst* store, uint64_t offset) {
    const uint64_t size = function.getDataLayout().getTypeStoreSize(getLoadStoreType(store));
    return map_range(seq(size), [=](uint64_t byte) { return offset + byte; });
  };
  std::set<uint64_t> changedBytes;
  for (auto [store, offset] : stores)
    if (auto source = loadOffsets.find(store->getValueOperand());
        source == loadOffsets.end() || source->second != offset)
      for (uint64_t byte : bytesOf(store, offset)) changedBytes.insert(byte);

  for (auto [store, offset] : stores) {
    if (any_of(bytesOf(store, offset), [&](uint64_t byte) { return changedBytes.contains(byte); })) continue;
    Value* load = store->getValueOperand();
    store->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(load);
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
