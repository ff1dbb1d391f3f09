#include "passes/sink_payload_stores.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "ir/payloads.h"
#include "ir/views.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

struct Field {
  uint64_t size = 0;
  SmallVector<Instruction*> accesses;
};

struct Clearing {
  MemSetInst* call;
  uint64_t begin, end;
};

struct Payload {
  std::map<uint64_t, Field> fields;  // by offset
  SmallVector<Clearing> clearings;
  SmallVector<CallInst*> stops;

  // False for a use that hides which bytes it touches.
  bool add(Instruction* user, const Value* address, uint64_t offset) {
    if (getLoadStorePointerOperand(user) == address) {
      Type* type = getLoadStoreType(user);
      const uint64_t size = user->getDataLayout().getTypeStoreSize(type);
      Field& field = fields.try_emplace(offset, size).first->second;
      field.accesses.push_back(user);
      return field.size == size && (type->isFloatingPointTy() || type->isIntegerTy(8 * size));
    }
    if (auto* set = dyn_cast<MemSetInst>(user)) {
      std::optional<APInt> length = set->getLengthInBytes();
      if (length) clearings.push_back({set, offset, offset + length->getZExtValue()});
      return length && isa<Constant>(set->getValue()) && cast<Constant>(set->getValue())->isNullValue();
    }
    if (ir::payloadOf(*user) != address) return user->isLifetimeStartOrEnd();
    stops.push_back(cast<CallInst>(user));
    return true;
  }

  bool splitsAField(uint64_t offset) const {
    auto after = fields.lower_bound(offset);
    return after != fields.begin() && std::prev(after)->first + std::prev(after)->second.size > offset;
  }

  bool hasOverlaps() const {
    return any_of(fields, [&](const auto& field) { return splitsAField(field.first); }) ||
           any_of(clearings, [&](Clearing c) { return splitsAField(c.begin) || splitsAField(c.end); });
  }
};

std::optional<Payload> describe(AllocaInst& variable) {
  Payload payload;
  for (SmallVector<std::pair<Value*, uint64_t>> addresses{{&variable, 0}}; !addresses.empty();) {
    auto [address, offset] = addresses.pop_back_val();
    for (User* user : address->users()) {
      auto* step = dyn_cast<GetElementPtrInst>(user);
      if (APInt bytes(64, 0); step && step->accumulateConstantOffset(variable.getDataLayout(), bytes))
        addresses.emplace_back(step, offset + bytes.getZExtValue());
      else if (!payload.add(cast<Instruction>(user), address, offset))
        return std::nullopt;
    }
  }
  if (payload.hasOverlaps()) return std::nullopt;
  return payload;
}

// Returns a variable that stands for the field.
AllocaInst* shadow(AllocaInst& variable, const Payload& payload, uint64_t offset, const Field& field) {
  Type* type = getLoadStoreType(field.accesses.front());
  const Align alignment = commonAlignment(variable.getAlign(), offset);
  IRBuilder<> builder(&variable);
  AllocaInst* copy = builder.CreateAlloca(type);
  for (Instruction* access : field.accesses) {
    builder.SetInsertPoint(access);
    if (auto* store = dyn_cast<StoreInst>(access)) {
      builder.CreateStore(createSameBits(builder, store->getValueOperand(), type), copy);
      store->eraseFromParent();
    } else {
      ir::replace(access, createSameBits(builder, builder.CreateLoad(type, copy), access->getType()));
    }
  }
  for (const auto& [call, begin, end] : payload.clearings)
    if (begin <= offset && offset < end) IRBuilder<>(call).CreateStore(Constant::getNullValue(type), copy);
  for (CallInst* stop : payload.stops) {
    builder.SetInsertPoint(stop);
    builder.CreateAlignedStore(builder.CreateLoad(type, copy), ir::createOffset(builder, &variable, offset),
                               alignment);
    builder.SetInsertPoint(stop->getNextNode());
    builder.CreateStore(
        builder.CreateAlignedLoad(type, ir::createOffset(builder, &variable, offset), alignment), copy);
  }
  return copy;
}

// The variables that the stops before rl.inlined_callee pass.
SmallSetVector<AllocaInst*, 4> payloadsOfInlinedCallees(Function& function) {
  SmallSetVector<AllocaInst*, 4> variables;
  for (Instruction* at : ir::collect<ir::InlinedCalleeOp>(function)) {
    while (at && !ir::payloadOf(*at)) at = at->getPrevNode();
    if (auto* variable = dyn_cast_if_present<AllocaInst>(at ? ir::payloadOf(*at) : nullptr))
      variables.insert(variable);
  }
  return variables;
}

}  // namespace

PreservedAnalyses SinkPayloadStoresPass::run(Function& function, FunctionAnalysisManager& analyses) {
  SmallVector<AllocaInst*> copies;
  for (AllocaInst* variable : payloadsOfInlinedCallees(function)) {
    std::optional<Payload> payload = describe(*variable);
    if (!payload) continue;
    for (const auto& [offset, field] : payload->fields)
      if (any_of(field.accesses, IsaPred<StoreInst>))
        copies.push_back(shadow(*variable, *payload, offset, field));
  }
  if (!copies.empty()) PromoteMemToReg(copies, analyses.getResult<DominatorTreeAnalysis>(function));
  return preserveControlFlow(!copies.empty());
}

}  // namespace rl::passes
