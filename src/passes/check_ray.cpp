#include "passes/check_ray.h"

#include "ir/continuations.h"

using namespace llvm;

namespace rl::passes {
namespace {

Value* loadGlobal(CheckBuilder& b, size_t offset) {
  return ir::createInvariantLoad(b, b.getInt32Ty(),
                                 ir::createOffset(b, ir::createOp(b, ir::Op::Globals), offset));
}

Value* createIsSound(CheckBuilder& b, ArrayRef<Value*> ray) {
  constexpr unsigned kMin = 3, kMax = 7;
  Value* isSound = b.CreateAnd(b.CreateFCmpOGE(ray[kMin], ConstantFP::getZero(b.getFloatTy())),
                               b.CreateFCmpOLE(ray[kMin], ray[kMax]));
  for (unsigned component : {0, 1, 2, 4, 5, 6})
    isSound = b.CreateAnd(isSound, b.CreateFCmpOLT(b.CreateUnaryIntrinsic(Intrinsic::fabs, ray[component]),
                                                   ConstantFP::getInfinity(b.getFloatTy())));
  return isSound;
}

Value* createAgree(CheckBuilder& b, Value* flags) {
  Value* surplus = b.getInt32(0);
  for (uint32_t set : abi::kExclusiveFlags) {
    Value* present = b.CreateAnd(flags, set);
    surplus = b.CreateOr(b.CreateAnd(present, b.CreateSub(present, b.getInt32(1))), surplus);
  }
  return b.CreateIsNull(surplus);
}

}  // namespace

Value* judgeRay(CheckBuilder& b, abi::Event event, Use& structure, Value* flags, ArrayRef<Value*> ray) {
  const uint32_t index = b.ordinal() % abi::Host::kSoundStructures;
  Value* approved = b.CreateLoad(b.getInt64Ty(), ir::createHostField(b, offsetof(abi::Host, soundStructures) +
                                                                            index * sizeof(uint64_t)));
  Value* isPlain = b.CreateAnd(createIsSound(b, ray), b.CreateICmpEQ(structure, approved));
  Value* allFlags = flags;
  if (event == abi::Event::Trace) {
    allFlags = b.CreateOr(flags, loadGlobal(b, offsetof(abi::DispatchGlobals, skipFlags)));
    Value* depth =
        b.CreateLoad(b.getInt32Ty(), ir::createInvocationField(b, offsetof(abi::Invocation, depth)));
    isPlain = b.CreateAnd(
        isPlain, b.CreateICmpULT(depth, loadGlobal(b, offsetof(abi::DispatchGlobals, maxRecursionDepth))));
  }
  isPlain = b.CreateAnd(isPlain, createAgree(b, allFlags));

  SmallVector<Value*, 11> values{structure, b.getInt32(index), flags};
  append_range(values, ray);
  Value* proceed = b.getInt64(uint64_t(abi::Verdict::Proceed));
  Value* verdict = b.answerIf(b.CreateNot(isPlain), proceed, event, values);
  structure = b.CreateSelect(b.CreateICmpEQ(verdict, proceed), structure, b.getInt64(0));
  return verdict;
}

}  // namespace rl::passes
