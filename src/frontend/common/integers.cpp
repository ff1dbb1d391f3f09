#include "frontend/common/integers.h"

#include "frontend/common/failure.h"

namespace rl::frontend {

llvm::Value* safeDivisor(Builder& b, Binop opcode, llvm::Value* x, llvm::Value* y) {
  llvm::Type* type = y->getType();
  llvm::Value* traps = b.CreateIsNull(y);
  if (opcode == Binop::SDiv || opcode == Binop::SRem) {
    llvm::Value* lowest = llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(widthOf(y)));
    llvm::Value* isMinusOne = b.CreateICmpEQ(y, llvm::Constant::getAllOnesValue(type));
    if (auto* known = llvm::dyn_cast<llvm::Constant>(isMinusOne); !known || !known->isNullValue())
      traps = b.CreateOr(traps, b.CreateAnd(b.CreateICmpEQ(x, lowest), isMinusOne));
  }
  return b.CreateSelect(traps, llvm::ConstantInt::get(type, 1), y);
}

Scalar divide(Builder& b, Binop opcode, Scalar x, Scalar y) {
  return b.CreateBinOp(opcode, x, safeDivisor(b, opcode, x, y));
}

Scalar shifted(Builder& b, Binop opcode, Scalar x, Scalar count) {
  return b.CreateBinOp(opcode, x, b.CreateAnd(b.CreateZExtOrTrunc(count, x->getType()), widthOf(x) - 1));
}

Scalar lowBits(Builder& b, Scalar count, unsigned width) {
  Scalar ones = b.getInt(llvm::APInt::getAllOnes(width));
  Scalar some = b.CreateNot(shifted(b, Binop::Shl, ones, count));
  return b.CreateSelect(b.CreateICmpULT(count, b.getInt32(width)), some, ones);
}

Scalar insertField(Builder& b, Scalar base, Scalar field, Scalar offset, Scalar mask) {
  Scalar changes = b.CreateXor(base, shifted(b, Binop::Shl, field, offset));
  return b.CreateXor(base, b.CreateAnd(changes, shifted(b, Binop::Shl, mask, offset)));
}

Scalar extractField(Builder& b, Scalar base, Scalar offset, Scalar mask, bool isSigned) {
  Scalar field = b.CreateAnd(shifted(b, isSigned ? Binop::AShr : Binop::LShr, base, offset), mask);
  if (!isSigned) return field;
  Scalar sign = b.CreateXor(mask, b.CreateLShr(mask, 1));
  return b.CreateSub(b.CreateXor(field, sign), sign);
}

Scalar findBit(Builder& b, llvm::Intrinsic::ID end, Scalar x) {
  Scalar zeros = b.CreateBinaryIntrinsic(end, x, b.getFalse());
  return b.CreateSelect(b.CreateIsNull(x), llvm::Constant::getAllOnesValue(x->getType()), zeros);
}

Scalar withoutSign(Builder& b, Scalar x) { return b.CreateXor(x, b.CreateAShr(x, widthOf(x) - 1)); }

Scalar highHalfOfProduct(Builder& b, Scalar x, Scalar y, bool isSigned) {
  llvm::Type* wide = b.getIntNTy(2 * widthOf(x));
  Scalar first = b.CreateIntCast(x, wide, isSigned);
  Scalar product = b.CreateMul(first, b.CreateIntCast(y, wide, isSigned));
  return b.CreateTrunc(b.CreateLShr(product, widthOf(x)), x->getType());
}

Scalar integerDot(Builder& b, llvm::Type* type, const Leaves& x, bool isXSigned, const Leaves& y,
                  bool isYSigned) {
  Scalar sum = llvm::Constant::getNullValue(type);
  for (auto [first, second] : llvm::zip(x, y)) {
    Scalar widened = b.CreateIntCast(first, type, isXSigned);
    sum = b.CreateAdd(sum, b.CreateMul(widened, b.CreateIntCast(second, type, isYSigned)));
  }
  return sum;
}

Leaves reinterpret(Builder& b, const Leaves& leaves, llvm::Type* type) {
  unsigned from = widthOf(leaves[0]);
  unsigned to = type->getScalarSizeInBits();
  require(from * leaves.size() % to == 0, "the operand and the result differ in size");
  Leaves results;
  for (unsigned start = 0; start < from * leaves.size(); start += to) {
    Scalar bits = nullptr;
    for (unsigned done = 0; done < to; done += from) {
      Scalar piece = b.CreateBitCast(leaves[(start + done) / from], b.getIntNTy(from));
      if (start % from) piece = b.CreateLShr(piece, start % from);
      piece = b.CreateZExtOrTrunc(piece, b.getIntNTy(to));
      bits = bits ? b.CreateOr(b.CreateShl(piece, done), bits) : piece;
    }
    results.push_back(b.CreateBitCast(bits, type));
  }
  return results;
}

}  // namespace rl::frontend
