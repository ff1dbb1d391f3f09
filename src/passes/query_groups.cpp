#include "passes/query_groups.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Joins each handle with everything that can carry it. An instruction stands for its result, a variable for
// its contents, and the function for all memory that cannot be told apart.
class HandleFlow {
 public:
  explicit HandleFlow(Function& function) : function_(function) {}

  void spread(const CallInst* allocation) {
    reach(allocation, allocation);
    while (!pending_.empty()) {
      const Value* carrier = pending_.pop_back_val();
      for (const Value* next : isa<AllocaInst, Function>(carrier) ? readersOf(carrier) : takersOf(carrier))
        reach(carrier, next);
    }
  }

  // The same for all handles of one group, and null for what is no handle.
  const Value* groupOf(const Value* handle) const {
    return carriers_.contains(handle) ? carriers_.getLeaderValue(handle) : nullptr;
  }

 private:
  using Carriers = SmallVector<const Value*>;

  void reach(const Value* from, const Value* to) {
    if (!carriers_.contains(to)) pending_.push_back(to);
    carriers_.unionSets(from, to);
  }

  Carriers memoryAt(const Value* address) {
    Carriers objects;
    getUnderlyingObjects(address, objects, nullptr, 0);
    for (const Value*& object : objects) {
      auto [isShared, isNew] = isShared_.try_emplace(object);
      if (isNew) isShared->second = !isa<AllocaInst>(object) || PointerMayBeCaptured(object, true);
      if (isShared->second) object = &function_;
    }
    return objects;
  }

  Carriers takersOf(const Value* value) {
    Carriers takers;
    for (const User* user : value->users()) {
      if (const auto* store = dyn_cast<StoreInst>(user))
        takers.append(memoryAt(store->getPointerOperand()));
      else if (!isa<CallInst, CmpInst, GetElementPtrInst, AllocaInst>(user))
        takers.push_back(user);
    }
    return takers;
  }

  Carriers readersOf(const Value* memory) {
    if (readers_.empty()) findReaders();
    return readers_[memory];
  }

  void findReaders() {
    for (const Instruction& instruction : instructions(function_)) {
      if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
        for (const Value* source : memoryAt(load->getPointerOperand())) readers_[source].push_back(load);
      } else if (const auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
        for (const Value* source : memoryAt(copy->getSource()))
          readers_[source].append(memoryAt(copy->getDest()));
      }
    }
  }

  Function& function_;
  EquivalenceClasses<const Value*> carriers_;
  Carriers pending_;
  DenseMap<const Value*, bool> isShared_;
  DenseMap<const Value*, Carriers> readers_;
};

}  // namespace

std::vector<QueryGroup> findQueryGroups(Function& function) {
  HandleFlow flow(function);
  for (CallInst* allocation : ir::collect<ir::OpCall<ir::Op::QueryAllocate>>(function))
    flow.spread(allocation);

  MapVector<const Value*, QueryGroup> groups;
  for (CallInst* call : ir::collect<CallInst>(function)) {
    std::optional<ir::Op> op = ir::opOf(*call);
    if (op == ir::Op::QueryAllocate)
      groups[flow.groupOf(call)].allocations.push_back(call);
    else if (op && ir::isQuery(*op))
      groups[flow.groupOf(call->getArgOperand(0))].operations.push_back(call);
  }
  auto found = make_second_range(groups);
  return {found.begin(), found.end()};
}

}  // namespace rl::passes
