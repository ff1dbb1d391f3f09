#include "passes/check_addresses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "abi/dispatch.h"
#include "ir/shader.h"
#include "passes/check_builder.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

bool isSparePage(const IntToPtrInst& pointer) {
  const auto* load = dyn_cast<LoadInst>(pointer.getOperand(0));
  return load && ir::opOf(*getUnderlyingObject(load->getPointerOperand())) == ir::Op::Globals;
}

bool isFromIntegers(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, [](const Value* object) {
    if (const auto* made = dyn_cast<IntToPtrInst>(object)) return !isSparePage(*made);
    return isa<Constant>(object) && !isa<GlobalValue>(object);
  });
}

// An integer may then lead back to a variable.
bool takesAddressOfVariable(Function& shader) {
  return any_of(ir::collect<PtrToIntInst>(shader), [](PtrToIntInst* integer) {
    Value* pointer = integer->getPointerOperand();
    return !isFromIntegers(pointer) && !isa<LoadInst>(getUnderlyingObject(pointer, 0));
  });
}

struct Access {
  Use* address;
  Value* base;
  int64_t start, end;
  bool isForWriting;

  Instruction* instruction() const { return cast<Instruction>(address->getUser()); }
};

std::optional<Access> accessOf(Instruction& instruction) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return std::nullopt;
  Use& address = instruction.getOperandUse(isa<StoreInst>(instruction));
  const DataLayout& layout = instruction.getDataLayout();
  int64_t start = 0;
  Value* base = GetPointerBaseWithConstantOffset(address, start, layout);
  const int64_t size = layout.getTypeStoreSize(instruction.getAccessType());
  return Access{&address, base, start, start + size, !isa<LoadInst>(instruction)};
}

// The accesses of one expression, such as the members of a structure, share a check.
bool canJoin(const Access& whole, const Access& next) {
  return whole.base == next.base && whole.isForWriting == next.isForWriting &&
         whole.instruction()->getParent() == next.instruction()->getParent() &&
         whole.instruction()->getDebugLoc() == next.instruction()->getDebugLoc() &&
         next.start >= whole.start && next.end - whole.start <= abi::kSparePageSize;
}

class AddressChecker {
 public:
  explicit AddressChecker(Function& shader)
      : b_(shader), mayLeadToVariables_(takesAddressOfVariable(shader)) {}

  void add(Instruction& instruction) {
    if (auto* bytes = dyn_cast<MemIntrinsic>(&instruction)) return checkBytes(*bytes);
    std::optional<Access> access = accessOf(instruction);
    if (!access || !isDeviceAddress(access->base)) return;
    if (!run_.empty() && !canJoin(run_.front(), *access)) finishRun();
    run_.push_back(*access);
  }

  void finishRun() {
    if (run_.empty()) return;
    const Access& first = run_.front();
    b_.SetInsertPoint(first.instruction());
    const int64_t size = std::ranges::max(run_, {}, &Access::end).end - first.start;
    Value* address = *first.address;
    Value* isLive = createIsLive(address, b_.getInt64(size), first.isForWriting);
    address =
        b_.CreateSelect(isLive, address, first.isForWriting ? createDiscardPage(b_) : createZeroPage(b_));
    for (const Access& access : run_)
      access.address->set(ir::createOffset(b_, address, access.start - first.start));
    run_.clear();
  }

 private:
  bool isDeviceAddress(Value* pointer) const {
    if (!isFromIntegers(pointer)) return false;
    const auto* made = dyn_cast<IntToPtrInst>(getUnderlyingObject(pointer, 0));
    return !mayLeadToVariables_ || (made && ir::opOf(*made->getOperand(0)) == ir::Op::RootGlobal);
  }

  Value* createIsLive(Value* pointer, Value* size, bool isForWriting) {
    using Range = abi::Host::Range;
    const uint32_t index = checks_++ % abi::Host::kLiveRanges;
    auto field = [&](size_t offset) {
      offset += offsetof(abi::Host, liveRanges) + index * sizeof(Range);
      return b_.CreateLoad(b_.getInt64Ty(), ir::createHostField(b_, offset));
    };
    Value* address = b_.CreatePtrToInt(pointer, b_.getInt64Ty());
    Value* distance = b_.CreateSub(address, field(offsetof(Range, start)));
    Value* limit = b_.CreateBinaryIntrinsic(Intrinsic::usub_sat, field(offsetof(Range, size)),
                                            b_.CreateSub(size, b_.getInt64(1)));
    return b_.askHostIf(b_.CreateICmpUGE(distance, limit), abi::Event::DeviceAddress,
                        {address, size, b_.getInt1(isForWriting), b_.getInt32(index)});
  }

  void checkBytes(MemIntrinsic& bytes) {
    for (Use& address : bytes.args()) {
      if (!address->getType()->isPointerTy() || !isDeviceAddress(address)) continue;
      b_.SetInsertPoint(&bytes);
      Value* length = bytes.getLength();
      Value* isLive =
          createIsLive(address, b_.CreateZExt(length, b_.getInt64Ty()), address.getOperandNo() == 0);
      bytes.setLength(b_.CreateSelect(isLive, length, Constant::getNullValue(length->getType())));
    }
  }

  CheckBuilder b_;
  const bool mayLeadToVariables_;
  SmallVector<Access> run_;
  uint32_t checks_ = 0;
};

}  // namespace

PreservedAnalyses CheckAddressesPass::run(Function& shader, FunctionAnalysisManager&) {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  AddressChecker checker(shader);
  for (Instruction* instruction : ir::collect<Instruction>(shader)) checker.add(*instruction);
  checker.finishRun();
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
