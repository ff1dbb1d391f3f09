#include "frontend/spirv/float_controls.h"

#include <cmath>

namespace rl::spirv {
namespace {

// Whether an error that was measured in magnitudes is below zero. One that underflowed has kept its sign.
Scalar isShortfall(Translator& t, Scalar error) {
  Scalar isNumber = t.b.CreateFCmpORD(error, error);
  return t.b.CreateAnd(isNumber, t.b.CreateIsNeg(bitsOf(t, error)));
}

bool flushes(const Translator& t) {
  if (!t.floatControls.flushed) return false;
  Op opcode = t.opcode();
  return opcode == Op::OpExtInst || opcode == Op::OpFConvert ||
         (opcode >= Op::OpFNegate && opcode <= Op::OpDot);
}

}  // namespace

bool applyFloatControl(Translator& t) {
  switch (spv::ExecutionMode(t.word(2))) {
    case spv::ExecutionMode::DenormPreserve:
      t.floatControls.preserved |= t.word(3);
      return true;
    case spv::ExecutionMode::DenormFlushToZero:
      t.floatControls.flushed |= t.word(3);
      return true;
    case spv::ExecutionMode::RoundingModeRTZ:
      t.floatControls.towardsZero |= t.word(3);
      return true;
    case spv::ExecutionMode::RoundingModeRTE:
    case spv::ExecutionMode::SignedZeroInfNanPreserve:
      return true;
    default:
      return false;
  }
}

bool roundsTowardsZero(Translator& t, llvm::Type* type) {
  std::optional<uint32_t> mode = t.binary.decoration(t.word(2), spv::Decoration::FPRoundingMode);
  if (!mode) return t.floatControls.towardsZero & type->getScalarSizeInBits();
  if (*mode > uint32_t(spv::FPRoundingMode::RTZ)) refuse("an FPRoundingMode other than RTE and RTZ");
  return *mode == uint32_t(spv::FPRoundingMode::RTZ);
}

// Dekker's exact error of a sum, which needs the larger operand first.
Scalar addTowardsZero(Translator& t, Scalar x, Scalar y) {
  Scalar sum = t.b.CreateFAdd(x, y);
  Scalar sizeOfX = magnitude(t, x);
  Scalar isXLarger = t.b.CreateFCmpOGE(sizeOfX, magnitude(t, y));
  Scalar added = t.b.CreateFSub(sum, t.b.CreateSelect(isXLarger, x, y));
  Scalar error = t.b.CreateFSub(t.b.CreateSelect(isXLarger, y, x), added);
  Scalar opposes = t.b.CreateIsNeg(bitsOf(t, sum));
  opposes = t.b.CreateXor(opposes, t.b.CreateIsNeg(bitsOf(t, error)));
  Scalar isInexact = t.b.CreateFCmpONE(error, llvm::Constant::getNullValue(x->getType()));
  return stepBack(t, sum, t.b.CreateAnd(isInexact, opposes));
}

Scalar multiplyTowardsZero(Translator& t, Scalar x, Scalar y) {
  Scalar product = t.b.CreateFMul(x, y);
  // Not every target fuses halves.
  llvm::Type* type = x->getType()->isHalfTy() ? t.b.getFloatTy() : x->getType();
  Leaves sizes =
      mapLeaves([&](Scalar leaf) { return t.b.CreateFPExt(magnitude(t, leaf), type); }, {x, y, product});
  return stepBack(t, product, isShortfall(t, t.b.CreateFMA(sizes[0], sizes[1], t.b.CreateFNeg(sizes[2]))));
}

Scalar integerToFloatTowardsZero(Translator& t, Scalar x, bool isSigned, llvm::Type* type) {
  Scalar size = isSigned ? t.b.CreateBinaryIntrinsic(llvm::Intrinsic::abs, x, t.b.getFalse()) : x;
  Scalar nearest = t.b.CreateUIToFP(size, type);
  Scalar undone = t.b.CreateIntrinsic(llvm::Intrinsic::fptoui_sat, {x->getType(), type}, {nearest});
  Scalar saturates = t.b.CreateFCmpOGE(nearest, llvm::ConstantFP::get(type, std::ldexp(1.0, widthOf(x))));
  Scalar result = stepBack(t, nearest, t.b.CreateOr(saturates, t.b.CreateICmpUGT(undone, size)));
  if (!isSigned) return result;
  Scalar isNegative = t.b.CreateIsNeg(x);
  return t.b.CreateSelect(isNegative, t.b.CreateFNeg(result), result);
}

Scalar resizeFloat(Translator& t, Scalar x, llvm::Type* type) {
  bool isTowardsZero = roundsTowardsZero(t, type);
  if (type->getScalarSizeInBits() >= widthOf(x)) return t.b.CreateFPCast(x, type);
  return isTowardsZero ? narrowTowardsZero(t, x, type) : convert(t, llvm::Instruction::FPTrunc, x, type);
}

Leaves flushIfAsked(Translator& t, const Leaves& leaves) {
  if (!flushes(t)) return leaves;
  auto flush = [&](Scalar x) {
    return x->getType()->isFloatingPointTy() && t.floatControls.flushed & widthOf(x) ? flushDenormal(t, x)
                                                                                     : x;
  };
  return mapLeaves(flush, leaves);
}

void flushResult(Translator& t) {
  if (flushes(t)) t.define(flushIfAsked(t, t.value(2).leaves));
}

}  // namespace rl::spirv
