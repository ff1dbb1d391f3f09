#include "passes/variable_usage.h"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace rl::passes {
namespace {

bool overwritesAll(const Instruction& instruction, const AllocaInst& variable) {
  if (const auto* marker = dyn_cast<LifetimeIntrinsic>(&instruction))
    return marker->getArgOperand(0) == &variable;
  MemoryLocation written;
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) written = MemoryLocation::get(store);
  if (isa<MemSetInst>(instruction)) written = MemoryLocation::getForDest(cast<MemIntrinsic>(&instruction));
  std::optional<TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  return written.Ptr == &variable && size && written.Size == LocationSize::precise(*size);
}

// A pointer's depth is the number of loads that lead from it to the variable's address: 0 for the address
// itself, 1 for that of another variable which holds it.
class AddressFollower {
 public:
  Usage run(AllocaInst& variable) {
    usage_.allocation = &variable;
    follow(&variable, 0, &variable);
    while (!pending_.empty()) {
      Value* pointer = pending_.pop_back_val();
      for (Use& use : pointer->uses()) visit(use, depths_.at(pointer));
    }
    for (Instruction* use : usage_.uses)
      if (overwritesAll(*use, variable)) usage_.overwrites.push_back(use);
    return std::move(usage_);
  }

 private:
  void follow(Value* pointer, unsigned depth, Instruction* cause) {
    auto [known, isNew] = depths_.try_emplace(pointer, depth);
    if (isNew) pending_.push_back(pointer);
    if (known->second != depth) escape(cause);
  }

  void escape(Instruction* user) {
    usage_.uses.push_back(user);
    usage_.escapes.push_back(user);
  }

  void visit(Use& use, unsigned depth) {
    auto* user = cast<Instruction>(use.getUser());
    if (user->isLifetimeStartOrEnd() && cast<CallInst>(user)->getIntrinsicID() == Intrinsic::lifetime_end)
      return;
    usage_.uses.push_back(user);
    if (isa<GetElementPtrInst, BitCastInst, AddrSpaceCastInst, SelectInst, FreezeInst>(user)) {
      follow(user, depth, user);
    } else if (auto* phi = dyn_cast<PHINode>(user)) {
      usage_.uses.push_back(phi->getIncomingBlock(use)->getTerminator());
      follow(phi, depth, phi);
    } else if (auto* load = dyn_cast<LoadInst>(user)) {
      if (depth > 0) load->getType()->isPointerTy() ? follow(load, depth - 1, load) : escape(load);
    } else if (auto* store = dyn_cast<StoreInst>(user)) {
      if (use.getOperandNo() != StoreInst::getPointerOperandIndex()) visitStoredAddress(*store, depth);
    } else if (auto* call = dyn_cast<CallInst>(user)) {
      if (call->isDataOperand(&use)) visitArgument(*call, call->getDataOperandNo(&use), depth);
    } else {
      escape(user);
    }
  }

  void visitStoredAddress(StoreInst& store, unsigned depth) {
    SmallVector<const Value*> holders;
    getUnderlyingObjects(store.getPointerOperand(), holders, nullptr, 0);
    if (!all_of(holders, IsaPred<AllocaInst>)) return escape(&store);
    for (const Value* holder : holders) follow(const_cast<Value*>(holder), depth + 1, &store);
  }

  void visitArgument(CallInst& call, unsigned operand, unsigned depth) {
    // A callee that keeps no pointer to a holder can still copy the address out of it.
    bool canCopyAddress = depth > 0 && !call.onlyWritesMemory(operand) && !call.isLifetimeStartOrEnd();
    if (!call.doesNotCapture(operand) || canCopyAddress) escape(&call);
    if (call.getType()->isPointerTy()) follow(&call, depth, &call);
  }

  Usage usage_;
  DenseMap<Value*, unsigned> depths_;
  SmallVector<Value*> pending_;
};

}  // namespace

Usage usageOf(AllocaInst& variable) { return AddressFollower().run(variable); }

}  // namespace rl::passes
