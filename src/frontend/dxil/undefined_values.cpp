#include "frontend/dxil/undefined_values.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::dxil {
namespace {

// For each phi that may hold an undefined value, another that tells whether it does.
MapVector<Value*, PHINode*> flagPhis(ArrayRef<UndefinedInput> inputs) {
  MapVector<Value*, PHINode*> flags;
  for (const UndefinedInput& input : inputs) flags[input.phi] = nullptr;
  for (size_t next = 0; next < flags.size(); ++next) {
    auto* phi = cast<PHINode>(flags.begin()[next].first);
    flags[phi] = PHINode::Create(Type::getInt1Ty(phi->getContext()), 0, "undefined", phi->getIterator());
    for (User* user : phi->users())
      if (isa<PHINode>(user)) flags.insert({user, nullptr});
  }
  for (auto [value, flag] : flags) {
    auto* phi = cast<PHINode>(value);
    for (auto [input, from] : zip(phi->incoming_values(), phi->blocks())) {
      Value* inherited = flags.lookup(input);
      flag->addIncoming(inherited ? inherited : ConstantInt::getFalse(flag->getType()), from);
    }
  }
  for (auto [phi, from] : inputs)
    flags[phi]->setIncomingValueForBlock(from, ConstantInt::getTrue(phi->getContext()));
  return flags;
}

bool isInOwnPayload(const Value* address) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(address, /*MaxLookup=*/0));
  return variable && any_of(variable->users(), IsaPred<ir::OpCall<ir::Op::CheckUnwritten>>);
}

}  // namespace

void skipUndefinedStores(ArrayRef<UndefinedInput> inputs) {
  for (auto [phi, isUndefined] : flagPhis(inputs))
    for (User* user : to_vector(phi->users())) {
      auto* store = dyn_cast<StoreInst>(user);
      if (!store || !isInOwnPayload(store->getPointerOperand())) continue;
      IRBuilder<> b(store);
      Value* old = b.CreateAlignedLoad(phi->getType(), store->getPointerOperand(), store->getAlign());
      store->setOperand(0, b.CreateSelect(isUndefined, old, phi));
    }
}

}  // namespace rl::dxil
