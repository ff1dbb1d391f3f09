#include "frontend/opencl/synchronisation.h"

#include <llvm/ADT/StringSwitch.h>

#include "frontend/common/memory.h"
#include "frontend/common/subgroups.h"
#include "frontend/opencl/calls.h"

using namespace llvm;

namespace rl::opencl {
namespace {

// The enumerators of memory_order and memory_scope.
constexpr uint64_t kRelaxed = 0, kAcquire = 2, kRelease = 3, kAcquireRelease = 4;
constexpr uint64_t kWorkItemScope = 0, kWorkGroupScope = 1, kSubGroupScope = 4;

std::optional<uint64_t> constantAt(const CallInst& call, unsigned operand) {
  auto* constant = operand < call.arg_size() ? dyn_cast<ConstantInt>(call.getArgOperand(operand)) : nullptr;
  return constant ? std::optional(constant->getZExtValue()) : std::nullopt;
}

// Here and below, an operand that is absent or not a constant is taken to ask for the most.
AtomicOrdering orderingAt(const CallInst& call, unsigned operand) {
  std::optional<uint64_t> order = constantAt(call, operand);
  if (order == kRelaxed) return AtomicOrdering::Monotonic;
  if (order == kAcquire) return AtomicOrdering::Acquire;
  if (order == kRelease) return AtomicOrdering::Release;
  return order == kAcquireRelease ? AtomicOrdering::AcquireRelease : AtomicOrdering::SequentiallyConsistent;
}

SyncScope::ID scopeAt(IRBuilderBase& builder, const CallInst& call, unsigned operand) {
  std::optional<uint64_t> scope = constantAt(call, operand);
  bool isNarrow = scope == kWorkItemScope || scope == kWorkGroupScope || scope == kSubGroupScope;
  return isNarrow ? frontend::workgroupScope(builder) : frontend::kDeviceScope;
}

AtomicRMWInst::BinOp updateNamed(StringRef name, bool isUnsigned) {
  return StringSwitch<AtomicRMWInst::BinOp>(name)
      .Cases({"add", "inc"}, AtomicRMWInst::Add)
      .Cases({"sub", "dec"}, AtomicRMWInst::Sub)
      .Cases({"xchg", "exchange"}, AtomicRMWInst::Xchg)
      .Case("min", isUnsigned ? AtomicRMWInst::UMin : AtomicRMWInst::Min)
      .Case("max", isUnsigned ? AtomicRMWInst::UMax : AtomicRMWInst::Max)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Default(AtomicRMWInst::BAD_BINOP);
}

// Works on the bits of floats.
class Atomic {
 public:
  // The order is at operand `orders`, and the scope comes `count` operands later.
  Atomic(IRBuilderBase& builder, CallInst& call, unsigned orders, unsigned count = 1)
      : builder_(builder),
        object_(call.getArgOperand(0)),
        ordering_(orderingAt(call, orders)),
        scope_(scopeAt(builder, call, orders + count)) {}

  Atomic& relaxed() {
    ordering_ = AtomicOrdering::Monotonic;
    return *this;
  }

  Value* load(Type* type) {
    LoadInst* load = builder_.CreateLoad(bitsType(type), object_);
    load->setAtomic(unless(AtomicOrdering::Release), scope_);
    return builder_.CreateBitCast(load, type);
  }

  Value* store(Value* value) {
    StoreInst* store = builder_.CreateStore(bitsOf(value), object_);
    store->setAtomic(unless(AtomicOrdering::Acquire), scope_);
    return store;
  }

  Value* update(AtomicRMWInst::BinOp operation, Value* value) {
    return builder_.CreateBitCast(
        builder_.CreateAtomicRMW(operation, object_, bitsOf(value), {}, ordering_, scope_), value->getType());
  }

  // Gives the bits that were there.
  Value* compareExchange(Value* expected, Value* desired) {
    Value* outcome =
        builder_.CreateAtomicCmpXchg(object_, expected, bitsOf(desired), {}, ordering_,
                                     AtomicCmpXchgInst::getStrongestFailureOrdering(ordering_), scope_);
    return builder_.CreateExtractValue(outcome, 0);
  }

  // Gives whether it succeeded.
  Value* compareExchangeAt(Value* expectedAddress, Value* desired) {
    Value* expected = builder_.CreateLoad(bitsType(desired->getType()), expectedAddress);
    Value* found = compareExchange(expected, desired);
    builder_.CreateStore(found, expectedAddress);
    return builder_.CreateICmpEQ(found, expected);
  }

 private:
  Type* bitsType(Type* type) { return builder_.getIntNTy(type->getScalarSizeInBits()); }
  Value* bitsOf(Value* value) { return builder_.CreateBitCast(value, bitsType(value->getType())); }

  // LLVM has no load that releases, and no store that acquires.
  AtomicOrdering unless(AtomicOrdering meaningless) const {
    return isAtLeastOrStrongerThan(ordering_, meaningless) ? AtomicOrdering::SequentiallyConsistent
                                                           : ordering_;
  }

  IRBuilderBase& builder_;
  Value* object_;
  AtomicOrdering ordering_;
  SyncScope::ID scope_;
};

bool isWord(const Type* type) {
  return type->isIntegerTy(32) || type->isIntegerTy(64) || type->isFloatTy() || type->isDoubleTy();
}

// Whether the call starts with operands of these kinds: p is a pointer, and w a word.
bool startsWith(const CallInst& call, StringRef kinds) {
  auto fits = [](char kind, const Use& operand) {
    return kind == 'p' ? operand->getType()->isPointerTy() : isWord(operand->getType());
  };
  return call.arg_size() >= kinds.size() && std::equal(kinds.begin(), kinds.end(), call.arg_begin(), fits);
}

bool givesOperandsType(const CallInst& call, unsigned operand) {
  return call.getType() == call.getArgOperand(operand)->getType();
}

Value* lowerUpdate(IRBuilderBase& builder, CallInst& call, StringRef name) {
  bool isOrdered = name.consume_front("fetch_") || name == "exchange";
  bool isByOne = name == "inc" || name == "dec";
  AtomicRMWInst::BinOp operation = updateNamed(name, takesUnsigned(call));
  if (operation == AtomicRMWInst::BAD_BINOP || !isWord(call.getType())) return nullptr;
  if (operation != AtomicRMWInst::Xchg && !call.getType()->isIntegerTy()) return nullptr;
  if (!isByOne && !(startsWith(call, "pw") && givesOperandsType(call, 1))) return nullptr;
  Atomic atomic(builder, call, 2);
  if (!isOrdered) atomic.relaxed();
  return atomic.update(operation, isByOne ? ConstantInt::get(call.getType(), 1) : call.getArgOperand(1));
}

Value* lowerAtomic(IRBuilderBase& builder, CallInst& call, StringRef name) {
  if (!startsWith(call, "p")) return nullptr;
  auto operand = [&](unsigned index) { return call.getArgOperand(index); };
  auto ordersAt = [&](unsigned index, unsigned count = 1) { return Atomic(builder, call, index, count); };
  bool givesNothing = call.getType()->isVoidTy(), givesBool = call.getType()->isIntegerTy(1);
  if (name == "init" && givesNothing && startsWith(call, "pw"))
    return builder.CreateStore(operand(1), operand(0));
  if (name == "load" && isWord(call.getType())) return ordersAt(1).load(call.getType());
  if (name == "store" && givesNothing && startsWith(call, "pw")) return ordersAt(2).store(operand(1));
  if (name == "flag_clear" && givesNothing) return ordersAt(1).store(builder.getInt32(0));
  if (name == "flag_test_and_set" && givesBool)
    return builder.CreateIsNotNull(ordersAt(1).update(AtomicRMWInst::Xchg, builder.getInt32(1)));
  if (name.starts_with("compare_exchange_") && givesBool && startsWith(call, "ppw"))
    return ordersAt(3, 2).compareExchangeAt(operand(1), operand(2));
  if (name == "cmpxchg" && call.getType()->isIntegerTy() && startsWith(call, "pww") &&
      givesOperandsType(call, 1) && givesOperandsType(call, 2))
    return ordersAt(3).relaxed().compareExchange(operand(1), operand(2));
  return lowerUpdate(builder, call, name);
}

Value* lowerFence(IRBuilderBase& builder, const CallInst& call) {
  AtomicOrdering ordering = orderingAt(call, 1);
  if (ordering == AtomicOrdering::Monotonic) return builder.getFalse();
  return builder.CreateFence(ordering, scopeAt(builder, call, 2));
}

Value* lowerBarrier(IRBuilderBase& builder, const CallInst& call, ir::Op op) {
  bool isWider = call.arg_size() > 1 && scopeAt(builder, call, 1) == frontend::kDeviceScope;
  return frontend::createBarrier(builder, op, isWider ? std::optional(frontend::kDeviceScope) : std::nullopt);
}

Value* lowerScan(IRBuilderBase& builder, CallInst& call, StringRef name) {
  using enum ir::ScanOperator;
  auto [kindName, operatorName] = name.rsplit('_');
  auto kind = StringSwitch<std::optional<ir::ScanKind>>(kindName)
                  .Case("reduce", ir::ScanKind::Reduce)
                  .Case("scan_inclusive", ir::ScanKind::Inclusive)
                  .Case("scan_exclusive", ir::ScanKind::Exclusive)
                  .Default(std::nullopt);
  auto ofType = [&](ir::ScanOperator ofFloats, ir::ScanOperator ofUnsigned, ir::ScanOperator ofSigned) {
    return call.getType()->isFloatingPointTy() ? ofFloats : takesUnsigned(call) ? ofUnsigned : ofSigned;
  };
  auto scanOperator = StringSwitch<std::optional<ir::ScanOperator>>(operatorName)
                          .Case("add", Add)
                          .Case("min", ofType(FMin, UMin, SMin))
                          .Case("max", ofType(FMax, UMax, SMax))
                          .Default(std::nullopt);
  if (!kind || !scanOperator) return nullptr;
  return frontend::scanLanes(builder, call.getArgOperand(0), *scanOperator, *kind);
}

Value* lowerSubGroupFunction(IRBuilderBase& builder, CallInst& call, StringRef name) {
  if (name == "barrier") return lowerBarrier(builder, call, ir::Op::SubgroupBarrier);
  if (!startsWith(call, "w") || !givesOperandsType(call, 0)) return nullptr;
  if (name == "broadcast" && call.arg_size() == 2 && call.getArgOperand(1)->getType()->isIntegerTy(32))
    return ir::createOp(builder, ir::Op::SubgroupShuffle, {call.getArgOperand(0), call.getArgOperand(1)});
  if ((name != "all" && name != "any") || !call.getType()->isIntegerTy())
    return lowerScan(builder, call, name);
  Value* holds = builder.CreateIsNotNull(call.getArgOperand(0));
  return builder.CreateZExt(name == "all" ? frontend::all(builder, holds) : frontend::any(builder, holds),
                            call.getType());
}

// A program may declare overloads of these names with other types. They stay calls, and are refused as
// undefined.
Value* lower(IRBuilderBase& builder, CallInst& call, StringRef name) {
  if (name == call.getCalledFunction()->getName()) return nullptr;  // these are all mangled
  if (name == "barrier" || name == "work_group_barrier") return lowerBarrier(builder, call, ir::Op::Barrier);
  if (is_contained({"mem_fence", "read_mem_fence", "write_mem_fence"}, name))
    return builder.CreateFence(AtomicOrdering::AcquireRelease);
  if (name == "atomic_work_item_fence") return lowerFence(builder, call);
  if (name.consume_front("sub_group_")) return lowerSubGroupFunction(builder, call, name);
  if (!name.consume_front("atomic_") && !name.consume_front("atom_")) return nullptr;
  name.consume_back("_explicit");
  return lowerAtomic(builder, call, name);
}

}  // namespace

void lowerSynchronisation(Function& function) { lowerBuiltinCalls(function, lower); }

}  // namespace rl::opencl
