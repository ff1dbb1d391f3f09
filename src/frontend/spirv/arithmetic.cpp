// Arithmetic, logic and comparisons. Every one has a defined result for all operands.
#include "frontend/spirv/floats.h"
#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

using llvm::CmpInst;

bool unary(Translator& t, Number number, auto function) { return elementwise<1>(t, 3, number, function); }
bool binary(Translator& t, Number number, auto function) { return elementwise<2>(t, 3, number, function); }

bool plain(Translator& t, Number number, Binop opcode) {
  return binary(t, number, [&](Scalar x, Scalar y) { return t.b.CreateBinOp(opcode, x, y); });
}

bool fusible(Translator& t, Scalar (Floats::*operation)(Scalar, Scalar) const) {
  return binary(t, Number::Float, std::bind_front(operation, Floats(t)));
}

bool division(Translator& t, Binop opcode) {
  return binary(t, Number::Int, [&](Scalar x, Scalar y) { return divide(t, opcode, x, y); });
}

// Has the sign of the divisor.
Scalar signedModulus(Translator& t, Scalar x, Scalar y) {
  Scalar remainder = divide(t, Binop::SRem, x, y);
  Scalar signsDiffer = t.b.CreateIsNeg(t.b.CreateXor(remainder, y));
  Scalar needsDivisor = t.b.CreateAnd(t.b.CreateIsNotNull(remainder), signsDiffer);
  return t.b.CreateSelect(needsDivisor, t.b.CreateAdd(remainder, y), remainder);
}

bool floatRemainder(Translator& t, llvm::Intrinsic::ID rounding) {
  Floats floats(t);
  return binary(t, Number::Float, [&](Scalar x, Scalar y) {
    return floats.sub(x, floats.mul(y, t.b.CreateUnaryIntrinsic(rounding, t.b.CreateFDiv(x, y))));
  });
}

bool shift(Translator& t, Binop opcode) {
  Leaves bases = t.numbers(3, Number::Int);
  t.define(mapLeaves([&](Scalar x, Scalar count) { return shifted(t, opcode, x, count); }, bases,
                     t.numbers(4, Number::Int, bases.size())));
  return true;
}

Scalar fieldMask(Translator& t, unsigned countWord) {
  return lowBits(t, t.index(countWord), t.resultLeaf(Number::Int)->getScalarSizeInBits());
}

bool insertBits(Translator& t) {
  t.value(3, t.resultType());
  Scalar offset = t.index(5);
  Scalar mask = fieldMask(t, 6);
  return binary(t, Number::Int,
                [&](Scalar base, Scalar field) { return insertField(t, base, field, offset, mask); });
}

bool extractBits(Translator& t, bool isSigned) {
  t.value(3, t.resultType());
  Scalar offset = t.index(4);
  Scalar mask = fieldMask(t, 5);
  return unary(t, Number::Int, [&](Scalar base) { return extractField(t, base, offset, mask, isSigned); });
}

// The result is a structure of the low half and of what `high` makes of the operands and the low half.
bool withHighHalf(Translator& t, Binop opcode, auto high) {
  Leaves x = t.numbers(3, Number::Int);
  Leaves y = t.like(4, x);
  Leaves low =
      mapLeaves([&](Scalar first, Scalar second) { return t.b.CreateBinOp(opcode, first, second); }, x, y);
  t.define(join(low, mapLeaves(high, x, y, low)));
  return true;
}

bool withCarry(Translator& t, Binop opcode) {
  return withHighHalf(t, opcode, [&](Scalar x, Scalar y, Scalar low) {
    return t.b.CreateZExt(opcode == Binop::Add ? t.b.CreateICmpULT(low, x) : t.b.CreateICmpULT(x, y),
                          x->getType());
  });
}

bool multiplyExtended(Translator& t, bool isSigned) {
  return withHighHalf(t, Binop::Mul,
                      [&](Scalar x, Scalar y, Scalar) { return highHalfOfProduct(t, x, y, isSigned); });
}

bool dotProduct(Translator& t, bool isFirstSigned, bool isSecondSigned, bool accumulates) {
  llvm::Type* type = t.resultLeaf(Number::Int);
  Leaves x = t.numbers(3, Number::Int);
  Leaves y = t.like(4, x);
  if (x.size() == 1) {
    x = reinterpret(t, x, t.b.getInt8Ty());
    y = reinterpret(t, y, t.b.getInt8Ty());
  }
  Scalar sum = integerDot(t, type, x, isFirstSigned, y, isSecondSigned);
  if (accumulates)
    sum = t.b.CreateBinaryIntrinsic(isFirstSigned ? llvm::Intrinsic::sadd_sat : llvm::Intrinsic::uadd_sat,
                                    sum, t.scalar(5, type));
  t.define(sum);
  return true;
}

bool translateInteger(Translator& t) {
  switch (t.opcode()) {
      // clang-format off
    case Op::OpIAdd: return plain(t, Number::Int, Binop::Add);
    case Op::OpISub: return plain(t, Number::Int, Binop::Sub);
    case Op::OpIMul: return plain(t, Number::Int, Binop::Mul);
    case Op::OpBitwiseAnd: return plain(t, Number::Int, Binop::And);
    case Op::OpBitwiseOr: return plain(t, Number::Int, Binop::Or);
    case Op::OpBitwiseXor: return plain(t, Number::Int, Binop::Xor);
    case Op::OpUDiv: return division(t, Binop::UDiv);
    case Op::OpSDiv: return division(t, Binop::SDiv);
    case Op::OpUMod: return division(t, Binop::URem);
    case Op::OpSRem: return division(t, Binop::SRem);
    case Op::OpSMod: return binary(t, Number::Int, [&](Scalar x, Scalar y) { return signedModulus(t, x, y); });
    case Op::OpSNegate: return unary(t, Number::Int, [&](Scalar x) { return t.b.CreateNeg(x); });
    case Op::OpNot: return unary(t, Number::Int, [&](Scalar x) { return t.b.CreateNot(x); });
    case Op::OpShiftLeftLogical: return shift(t, Binop::Shl);
    case Op::OpShiftRightLogical: return shift(t, Binop::LShr);
    case Op::OpShiftRightArithmetic: return shift(t, Binop::AShr);
    case Op::OpBitFieldInsert: return insertBits(t);
    case Op::OpBitFieldUExtract: return extractBits(t, false);
    case Op::OpBitFieldSExtract: return extractBits(t, true);
    case Op::OpIAddCarry: return withCarry(t, Binop::Add);
    case Op::OpISubBorrow: return withCarry(t, Binop::Sub);
    case Op::OpUMulExtended: return multiplyExtended(t, false);
    case Op::OpSMulExtended: return multiplyExtended(t, true);
    case Op::OpUDot: return dotProduct(t, false, false, false);
    case Op::OpSDot: return dotProduct(t, true, true, false);
    case Op::OpSUDot: return dotProduct(t, true, false, false);
    case Op::OpUDotAccSat: return dotProduct(t, false, false, true);
    case Op::OpSDotAccSat: return dotProduct(t, true, true, true);
    case Op::OpSUDotAccSat: return dotProduct(t, true, false, true);
    // clang-format on
    case Op::OpBitReverse:
      return unary(t, Number::Int,
                   [&](Scalar x) { return t.b.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, x); });
    case Op::OpBitCount:
      return unary(t, Number::Int, [&](Scalar x) {
        return t.b.CreateZExtOrTrunc(t.b.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, x),
                                     t.resultLeaf(Number::Int));
      });
    default:
      return false;
  }
}

bool translateFloat(Translator& t) {
  switch (t.opcode()) {
      // clang-format off
    case Op::OpFAdd: return fusible(t, &Floats::add);
    case Op::OpFSub: return fusible(t, &Floats::sub);
    case Op::OpFMul: return fusible(t, &Floats::mul);
    case Op::OpFDiv: return plain(t, Number::Float, Binop::FDiv);
    case Op::OpFRem: return floatRemainder(t, llvm::Intrinsic::trunc);
    case Op::OpFMod: return floatRemainder(t, llvm::Intrinsic::floor);
    case Op::OpFNegate: return unary(t, Number::Float, [&](Scalar x) { return t.b.CreateFNeg(x); });
    case Op::OpIsNan: return unary(t, Number::Float, [&](Scalar x) { return t.b.CreateFCmpUNO(x, x); });
    case Op::OpIsInf: return unary(t, Number::Float, [&](Scalar x) { return isInfinite(t, x); });
    default: return false;
      // clang-format on
  }
}

bool translateLogical(Translator& t) {
  switch (t.opcode()) {
    case Op::OpLogicalAnd:
      return plain(t, Number::Bool, Binop::And);
    case Op::OpLogicalOr:
      return plain(t, Number::Bool, Binop::Or);
    case Op::OpLogicalNotEqual:
      return plain(t, Number::Bool, Binop::Xor);
    case Op::OpLogicalEqual:
      return binary(t, Number::Bool, [&](Scalar x, Scalar y) { return t.b.CreateICmpEQ(x, y); });
    case Op::OpLogicalNot:
      return unary(t, Number::Bool, [&](Scalar x) { return t.b.CreateNot(x); });
    case Op::OpAny:
      t.define(t.b.CreateOr(t.numbers(3, Number::Bool)));
      return true;
    case Op::OpAll:
      t.define(t.b.CreateAnd(t.numbers(3, Number::Bool)));
      return true;
    default:
      return false;
  }
}

bool translateComparison(Translator& t) {
  // In the order of the opcodes, which are consecutive.
  static constexpr CmpInst::Predicate kPredicates[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_UGT, CmpInst::ICMP_SGT, CmpInst::ICMP_UGE,
      CmpInst::ICMP_SGE, CmpInst::ICMP_ULT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULE, CmpInst::ICMP_SLE,
      CmpInst::FCMP_OEQ, CmpInst::FCMP_UEQ, CmpInst::FCMP_ONE, CmpInst::FCMP_UNE, CmpInst::FCMP_OLT,
      CmpInst::FCMP_ULT, CmpInst::FCMP_OGT, CmpInst::FCMP_UGT, CmpInst::FCMP_OLE, CmpInst::FCMP_ULE,
      CmpInst::FCMP_OGE, CmpInst::FCMP_UGE};
  static_assert(std::size(kPredicates) == size_t(Op::OpFUnordGreaterThanEqual) - size_t(Op::OpIEqual) + 1);
  size_t index = size_t(t.opcode()) - size_t(Op::OpIEqual);
  if (index >= std::size(kPredicates)) return false;
  CmpInst::Predicate predicate = kPredicates[index];
  return binary(t, CmpInst::isFPPredicate(predicate) ? Number::Float : Number::Int,
                [&](Scalar x, Scalar y) { return t.b.CreateCmp(predicate, x, y); });
}

}  // namespace

bool translateArithmetic(Translator& t) {
  return translateFloat(t) || translateInteger(t) || translateComparison(t) || translateLogical(t);
}

}  // namespace rl::spirv
