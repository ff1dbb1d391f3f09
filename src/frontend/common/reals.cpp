#include "frontend/common/reals.h"

namespace rl::frontend {
namespace {

using llvm::Instruction;

// x86 would call a library for each lane. This goes through a float that is rounded to odd, so that the
// result is rounded only once.
llvm::Value* narrowToHalf(Builder& b, llvm::Value* exact, llvm::Type* halfType) {
  llvm::Type* type = halfType->getWithNewType(b.getFloatTy());
  llvm::Type* bitsType = halfType->getWithNewType(b.getInt32Ty());
  llvm::Value* nearest = b.CreateFPTrunc(exact, type);
  llvm::Value* size = magnitude(b, exact);
  llvm::Value* nearestSize = b.CreateFPExt(magnitude(b, nearest), exact->getType());
  llvm::Value* bits = b.CreateBitCast(nearest, bitsType);
  bits = b.CreateSub(bits, b.CreateZExt(b.CreateFCmpOGT(nearestSize, size), bitsType));
  bits = b.CreateOr(bits, b.CreateZExt(b.CreateFCmpONE(nearestSize, size), bitsType));
  return b.CreateFPTrunc(b.CreateBitCast(bits, type), halfType);
}

}  // namespace

Scalar bitsOf(Builder& b, Scalar x) { return b.CreateBitCast(x, b.getIntNTy(widthOf(x))); }

Scalar magnitude(Builder& b, Scalar x) { return b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x); }

Scalar isInfinite(Builder& b, Scalar x) {
  return b.CreateFCmpOEQ(magnitude(b, x), llvm::ConstantFP::getInfinity(x->getType()));
}

Scalar saturate(Builder& b, Scalar x, double low) {
  Scalar raised = b.CreateMaxNum(x, llvm::ConstantFP::get(x->getType(), low));
  return b.CreateMinNum(raised, llvm::ConstantFP::get(x->getType(), 1));
}

Scalar flushDenormal(Builder& b, Scalar x) {
  Scalar bits = bitsOf(b, x);
  Scalar exponent = b.CreateAnd(bits, bitsOf(b, llvm::ConstantFP::getInfinity(x->getType())));
  Scalar sign = b.CreateAnd(bits, llvm::APInt::getSignMask(widthOf(x)));
  return b.CreateBitCast(b.CreateSelect(b.CreateIsNull(exponent), sign, bits), x->getType());
}

Scalar stepBack(Builder& b, Scalar nearest, Scalar wentAway) {
  Scalar bits = bitsOf(b, nearest);
  return b.CreateBitCast(b.CreateSub(bits, b.CreateZExt(wentAway, bits->getType())), nearest->getType());
}

// Floats of one sign are ordered like their bits.
Scalar correctTowardsZero(Builder& b, Scalar nearest, Scalar x, Scalar undone) {
  Scalar bits = bitsOf(b, x);
  Scalar grew = b.CreateICmpUGT(bitsOf(b, undone), bits);
  return stepBack(b, nearest, b.CreateAnd(grew, b.CreateFCmpORD(x, x)));
}

Scalar narrowTowardsZero(Builder& b, Scalar x, llvm::Type* type) {
  Scalar nearest = convert(b, Instruction::FPTrunc, x, type);
  return correctTowardsZero(b, nearest, x, b.CreateFPExt(nearest, x->getType()));
}

bool needsConversion(Instruction::CastOps cast, llvm::Type* from, llvm::Type* to) {
  return cast == Instruction::FPToSI || cast == Instruction::FPToUI ||
         (cast == Instruction::FPTrunc && from->getScalarType()->isDoubleTy() &&
          to->getScalarType()->isHalfTy());
}

llvm::Value* convert(Builder& b, Instruction::CastOps cast, llvm::Value* x, llvm::Type* type) {
  if (!needsConversion(cast, x->getType(), type)) return b.CreateCast(cast, x, type);
  if (cast == Instruction::FPTrunc)
    return llvm::isa<llvm::Constant>(x) ? b.CreateFPTrunc(x, type) : narrowToHalf(b, x, type);
  return b.CreateIntrinsic(
      type, cast == Instruction::FPToSI ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat, x);
}

}  // namespace rl::frontend
