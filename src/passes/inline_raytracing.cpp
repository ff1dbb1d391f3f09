#include "passes/inline_raytracing.h"

#include "abi/query.h"
#include "ir/shader.h"
#include "ir/views.h"
#include "passes/liveness.h"
#include "passes/query_operations.h"

using namespace llvm;

namespace rl::passes {
namespace {

// The queries of a group are live together, since an operation may name any of them.
Usage usageOfSlots(const QueryGroup& group, Function& function) {
  Usage usage;
  bool areAllocatedTogether = !group.allocations.empty() &&
                              group.allocations.front()->getParent() == group.allocations.back()->getParent();
  usage.allocation = areAllocatedTogether ? group.allocations.back() : &function.getEntryBlock().front();
  for (CallInst* operation : group.operations) {
    if (touchesSlot(*operation)) usage.uses.push_back(operation);
    if (group.size() == 1 && isa<ir::QueryInitializeOp>(operation)) usage.overwrites.push_back(operation);
  }
  return usage;
}

// Takes the lowest `count` neighbouring slots that are free throughout the lifetime, opening new ones as
// needed.
unsigned takeSlots(SmallVectorImpl<Spans>& busy, unsigned count, const Lifetime& lifetime) {
  unsigned first = 0;
  for (unsigned slot = 0; slot < first + count; ++slot) {
    if (slot == busy.size()) busy.emplace_back();
    if (busy[slot].overlaps(lifetime.span)) first = slot + 1;
  }
  for (Spans& slot : MutableArrayRef(busy).slice(first, count)) slot.add(lifetime.span);
  return first;
}

void refuseForeignHandles(const QueryGroup& group, Function& function) {
  if (any_of(group.operations,
             [](CallInst* operation) { return isa<Argument>(operation->getArgOperand(0)); }))
    function.getContext().emitError("a ray query is passed to " + function.getName() +
                                    ", which was not inlined");
}

// Gives the number of slots.
unsigned lowerFunction(Function& function, SlotKind kind) {
  std::vector<QueryGroup> groups = findQueryGroups(function);
  if (groups.empty()) return 0;

  BasicBlock& entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  Liveness liveness(function);
  SmallVector<Lifetime, 1> lifetimes;
  SmallVector<unsigned> firstSlots;
  SmallVector<Spans> busy;
  for (const QueryGroup& group : groups) {
    refuseForeignHandles(group, function);
    lifetimes.push_back(liveness.lifetimeOf(usageOfSlots(group, function)));
    firstSlots.push_back(takeSlots(busy, group.size(), lifetimes.back()));
  }

  AllocaInst* slots =
      builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), busy.size() * kind.size), nullptr, "slots");
  slots->setAlignment(Align(abi::kSlotAlignment));
  // LLVM's markers cover a whole variable, so they can describe a slot only if it is the only one.
  if (busy.size() == 1) markLifetimes(*slots, lifetimes);
  for (auto [group, firstSlot] : zip(groups, firstSlots)) lowerQueries(group, *slots, firstSlot, kind);
  ir::setNumber(function, ir::kQuerySlots, busy.size());
  return busy.size();
}

}  // namespace

Expected<InlineRaytracingPass> InlineRaytracingPass::parse(StringRef parameters) {
  if (!parameters.empty() && parameters != "in-registers")
    return createStringError("the only parameter is `in-registers`");
  return InlineRaytracingPass{.slots = {.isInRegisters = !parameters.empty()}};
}

PreservedAnalyses InlineRaytracingPass::run(Module& module, ModuleAnalysisManager&) const {
  unsigned mostSlots = 0;
  for (Function& function : module) mostSlots = std::max(mostSlots, lowerFunction(function, slots));
  if (mostSlots == 0) return PreservedAnalyses::all();
  module.setModuleFlag(Module::Max, ir::kQuerySlots, mostSlots);
  for (Function& function : make_early_inc_range(module))
    if (std::optional<ir::Op> op = ir::opOf(function); op && ir::isQuery(*op)) function.eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
