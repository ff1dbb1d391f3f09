#include "passes/variable_fields.h"

#include "ir/payloads.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

// False for a use that hides which bytes it touches.
bool addUse(VariableFields& variable, Instruction* user, const Value* address, uint64_t offset) {
  if (user->isVolatile()) return false;
  if (getLoadStorePointerOperand(user) == address) {
    Type* type = getLoadStoreType(user);
    const uint64_t size = user->getDataLayout().getTypeStoreSize(type);
    VariableFields::Field& field = variable.fields.try_emplace(offset, size).first->second;
    field.accesses.push_back(user);
    return field.size == size && (type->isFloatingPointTy() || type->isIntegerTy(8 * size));
  }
  if (auto* set = dyn_cast<MemSetInst>(user)) {
    std::optional<APInt> length = set->getLengthInBytes();
    if (length) variable.clearings.push_back({set, offset, offset + length->getZExtValue()});
    return length && isa<Constant>(set->getValue()) && cast<Constant>(set->getValue())->isNullValue();
  }
  if (ir::payloadOf(*user) != address) return user->isLifetimeStartOrEnd();
  variable.stops.push_back(cast<CallInst>(user));
  return true;
}

bool hasOverlaps(const VariableFields& variable) {
  auto splitsAField = [&](uint64_t offset) {
    auto after = variable.fields.lower_bound(offset);
    return after != variable.fields.begin() &&
           std::prev(after)->first + std::prev(after)->second.size > offset;
  };
  return any_of(make_first_range(variable.fields), splitsAField) ||
         any_of(variable.clearings, [&](const VariableFields::Clearing& clearing) {
           return splitsAField(clearing.begin) || splitsAField(clearing.end);
         });
}

}  // namespace

std::optional<VariableFields> fieldsOf(AllocaInst& variable) {
  VariableFields fields;
  for (auto [use, offset] : usesAtConstantOffsets(variable))
    if (!addUse(fields, cast<Instruction>(use->getUser()), use->get(), offset)) return std::nullopt;
  if (hasOverlaps(fields)) return std::nullopt;
  return fields;
}

AllocaInst* extractField(AllocaInst& variable, const VariableFields& fields, uint64_t offset) {
  ArrayRef<Instruction*> accesses = fields.fields.at(offset).accesses;
  Type* type = getLoadStoreType(accesses.front());
  IRBuilder<> builder(&variable);
  AllocaInst* own = builder.CreateAlloca(type);
  for (Instruction* access : accesses) {
    builder.SetInsertPoint(access);
    if (auto* store = dyn_cast<StoreInst>(access)) {
      builder.CreateStore(createSameBits(builder, store->getValueOperand(), type), own);
      store->eraseFromParent();
    } else {
      ir::replace(access, createSameBits(builder, builder.CreateLoad(type, own), access->getType()));
    }
  }
  for (const auto& [call, begin, end] : fields.clearings)
    if (begin <= offset && offset < end) IRBuilder<>(call).CreateStore(Constant::getNullValue(type), own);
  return own;
}

SmallVector<std::pair<Use*, uint64_t>> usesAtConstantOffsets(Value& start) {
  SmallVector<std::pair<Use*, uint64_t>> uses;
  for (SmallVector<std::pair<Value*, uint64_t>> addresses{{&start, 0}}; !addresses.empty();) {
    auto [address, offset] = addresses.pop_back_val();
    for (Use& use : address->uses()) {
      auto* step = dyn_cast<GetElementPtrInst>(use.getUser());
      if (APInt bytes(64, 0); step && step->accumulateConstantOffset(step->getDataLayout(), bytes))
        addresses.emplace_back(step, offset + bytes.getZExtValue());
      else
        uses.emplace_back(&use, offset);
    }
  }
  return uses;
}

}  // namespace rl::passes
