#include "frontend/opencl/bounds.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/checks.h"

using namespace llvm;

namespace rl::opencl {
namespace {

class Ranges {
 public:
  explicit Ranges(Function& function)
      : libraries_(function.getParent()->getTargetTriple()),
        library_(libraries_),
        assumptions_(function),
        dominators_(function),
        loops_(dominators_),
        evolution_(function, library_, assumptions_, dominators_, loops_) {}

  ConstantRange of(Value* value, const BasicBlock* block) { return of(evolution_.getSCEV(value), block); }

 private:
  // LLVM's own range includes the value that ends a loop, which only the loop's header sees.
  ConstantRange of(const SCEV* value, const BasicBlock* block) {
    ConstantRange range = evolution_.getUnsignedRange(value);
    const auto* counter = dyn_cast<SCEVAddRecExpr>(value);
    if (!counter || !counter->isAffine()) return range;
    const Loop* loop = counter->getLoop();
    if (!loop->contains(block) || block == loop->getHeader()) return range;
    const auto* count = dyn_cast<SCEVConstant>(
        evolution_.getExitCount(loop, loop->getHeader(), ScalarEvolution::ConstantMaximum));
    if (!count) return range;
    ConstantRange rounds(APInt::getZero(count->getAPInt().getBitWidth()), count->getAPInt());
    ConstantRange steps = of(counter->getOperand(1), block).multiply(rounds.zextOrTrunc(range.getBitWidth()));
    return of(counter->getStart(), block).add(steps);
  }

  TargetLibraryInfoImpl libraries_;
  TargetLibraryInfo library_;
  AssumptionCache assumptions_;
  DominatorTree dominators_;
  LoopInfo loops_;
  ScalarEvolution evolution_;
};

class Confiner {
 public:
  explicit Confiner(Function& function)
      : layout_(function.getDataLayout()),
        places_(layout_, nullptr, function.getContext(), {.NullIsUnknownSize = true}),
        ranges_(function),
        builder_(function.getContext(), TargetFolder(layout_)) {}

  void confine(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      confineValue(load->getOperandUse(0), load->getType(), load->getAlign());
    else if (auto* store = dyn_cast<StoreInst>(&instruction))
      confineValue(store->getOperandUse(1), store->getValueOperand()->getType(), store->getAlign());
    else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      confineValue(update->getOperandUse(0), update->getType(), update->getAlign());
    else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      confineValue(exchange->getOperandUse(0), exchange->getNewValOperand()->getType(), exchange->getAlign());
    else if (auto* fill = dyn_cast<MemIntrinsic>(&instruction))
      confineBytes(*fill, fill->getRawDestUse(), fill->getDestAlign().valueOrOne());
    if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
      confineBytes(*copy, copy->getRawSourceUse(), copy->getSourceAlign().valueOrOne());
  }

  // Last of all, since it changes the blocks. A read that is skipped gives zero.
  void skipFaultyAccesses() {
    for (auto [access, isInside] : checked_) {
      BasicBlock* before = access->getParent();
      Instruction* end = SplitBlockAndInsertIfThen(isInside, access, false);
      BasicBlock* after = access->getParent();
      access->moveBefore(end->getIterator());
      if (access->use_empty()) continue;
      PHINode* value = PHINode::Create(access->getType(), 2, "", after->begin());
      access->replaceAllUsesWith(value);
      value->addIncoming(Constant::getNullValue(access->getType()), before);
      value->addIncoming(access, access->getParent());
    }
  }

 private:
  // The fields of an element share its clamp, so that they stay neighbours and can move together.
  void confineValue(Use& address, Type* type, Align alignment) {
    uint64_t bytes = layout_.getTypeStoreSize(type);
    APInt field(64, 0);
    Value* element = address->stripAndAccumulateConstantOffsets(layout_, field, /*AllowNonInbounds=*/true);
    SizeOffsetValue place = places_.compute(element);
    if (!place.bothKnown() || staysInside(place, field, bytes)) return;
    uint64_t stride = std::min(powerOfTwoIn(place.Offset), powerOfTwoIn(place.Size));
    check(place, field, bytes);
    if (isa<Constant>(place.Offset) || stride < std::max(bytes, alignment.value()) ||
        field.ugt(stride - bytes))
      address = clamp(address, builder_.getInt64(bytes), alignment);
    else
      address = ir::createOffset(builder_, clamp(element, builder_.getInt64(stride), Align()),
                                 field.getSExtValue());
  }

  // To checking mode, the variable is an array of what is accessed.
  void check(SizeOffsetValue place, const APInt& field, uint64_t bytes) {
    const auto* size = dyn_cast<ConstantInt>(place.Size);
    if (!size || !bytes || !ir::wantsChecks(*builder_.GetInsertBlock()->getModule())) return;
    if (size->getZExtValue() % bytes) bytes = MinAlign(size->getZExtValue(), bytes);
    Value* offset = builder_.CreateAdd(place.Offset, builder_.getInt(field));
    checked_.emplace_back(
        &*builder_.GetInsertPoint(),
        ir::createIndexCheck(builder_, builder_.CreateSDiv(offset, builder_.getInt64(bytes)),
                             size->getZExtValue() / bytes));
  }

  void confineBytes(MemIntrinsic& intrinsic, Use& address, Align alignment) {
    SizeOffsetValue place = places_.compute(address);
    if (!place.bothKnown()) return;
    if (auto* bytes = dyn_cast<ConstantInt>(intrinsic.getLength()))
      check(place, APInt(64, 0), bytes->getZExtValue());
    Value* length = builder_.CreateZExt(intrinsic.getLength(), builder_.getInt64Ty());
    length = builder_.CreateBinaryIntrinsic(Intrinsic::umin, length, place.Size);
    intrinsic.setLength(builder_.CreateTrunc(length, intrinsic.getLength()->getType()));
    address = clamp(address, length, alignment);
  }

  bool staysInside(SizeOffsetValue place, const APInt& field, uint64_t bytes) {
    const auto* size = dyn_cast<ConstantInt>(place.Size);
    if (!size || size->getZExtValue() < bytes) return false;
    ConstantRange offsets = ranges_.of(place.Offset, builder_.GetInsertBlock()).add(field);
    return offsets.getUnsignedMax().ule(size->getZExtValue() - bytes);
  }

  uint64_t powerOfTwoIn(Value* value) const {
    return uint64_t(1) << std::min(computeKnownBits(value, layout_).countMinTrailingZeros(), 31u);
  }

  // No variable has 4 GiB, and vectors of 32 bits are cheaper.
  Value* clamp(Value* address, Value* bytes, Align alignment) {
    SizeOffsetValue place = places_.compute(address);
    if (!place.bothKnown()) return address;
    Value* variable = getUnderlyingObject(address, /*MaxLookup=*/0);
    alignment = std::min(alignment, variable->getPointerAlignment(layout_));
    Value* last = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, place.Size, bytes);
    last = builder_.CreateTrunc(builder_.CreateAnd(last, -alignment.value()), builder_.getInt32Ty());
    Value* offset = builder_.CreateTrunc(place.Offset, builder_.getInt32Ty());
    offset = builder_.CreateBinaryIntrinsic(Intrinsic::umin, offset, last);
    offset = builder_.CreateZExt(offset, builder_.getInt64Ty());
    if (offset == place.Offset) return address;
    if (isa<AllocaInst, GlobalVariable>(variable)) return builder_.CreatePtrAdd(variable, offset);
    return builder_.CreatePtrAdd(address, builder_.CreateSub(offset, place.Offset));
  }

  const DataLayout& layout_;
  ObjectSizeOffsetEvaluator places_;
  Ranges ranges_;
  IRBuilder<TargetFolder> builder_;
  SmallVector<std::pair<Instruction*, Value*>> checked_;  // accesses, and whether they may be made
};

}  // namespace

void confineAccesses(Function& function) {
  Confiner confiner(function);
  for (Instruction* instruction : ir::collect<Instruction>(function)) confiner.confine(*instruction);
  confiner.skipFaultyAccesses();
}

}  // namespace rl::opencl
