// Arithmetic, bit fields and conversions.
#include "frontend/common/library.h"
#include "frontend/common/powers.h"
#include "frontend/common/reals.h"
#include "frontend/dxil/instructions.h"
#include "frontend/dxil/operations.h"
#include "shaderlib/maths.h"

namespace rl::dxil {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Instruction;

template <intrinsic::ID kId>
Meaning native(Call& c) {
  return c.b.CreateIntrinsic(kId, c.type, c.slice(0, c.operands.size()));
}

// --- Floats.

Meaning library(Call& c, LibraryFunction<float(float)> function) {
  return c.b.CreateFPCast(function(c.b, c.b.CreateFPCast(c[0], c.b.getFloatTy())), c.type);
}

// The x of log2(x), or null.
Scalar undoLogarithm(Scalar value) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  bool isLogarithm = call && call->getCalledOperand()->getName() == RL_LIBRARY(rl_log2).name;
  return isLogarithm ? call->getArgOperand(0) : nullptr;
}

// DXIL has no power: compilers write exp2(y * log2(x)). A `precise` product is left as it is.
Meaning exponential(Call& c) {
  auto* product = llvm::dyn_cast<Instruction>(c[0]);
  if (product && product->getOpcode() == Instruction::FMul && product->hasAllowContract())
    for (unsigned side : {0, 1})
      if (Scalar base = undoLogarithm(product->getOperand(side)))
        if (Scalar power = powerBySquaring(c.b, base, product->getOperand(1 - side))) return power;
  return library(c, RL_LIBRARY(rl_exp2));
}

Scalar infinityOf(llvm::Type* type) { return llvm::ConstantFP::getInfinity(type); }

Meaning isFinite(Call& c) { return c.b.CreateFCmpOLT(magnitude(c.b, c[0]), infinityOf(c.type)); }

Meaning isNormal(Call& c) {
  Scalar least =
      llvm::ConstantFP::get(c.type, llvm::APFloat::getSmallestNormalized(c.type->getFltSemantics()));
  Scalar isLargeEnough = c.b.CreateFCmpOGE(magnitude(c.b, c[0]), least);
  return c.b.CreateAnd(isLargeEnough, isFinite(c).leaves[0]);
}

// Below 1, even for a tiny negative number.
Meaning fraction(Call& c) {
  Scalar rest = c.b.CreateFSub(c[0], c.b.CreateUnaryIntrinsic(intrinsic::floor, c[0]));
  Scalar one = llvm::ConstantFP::get(c.type, 1);
  return c.b.CreateSelect(c.b.CreateFCmpOEQ(rest, one), stepBack(c.b, one, c.b.getTrue()), rest);
}

Meaning reciprocalRoot(Call& c) {
  return c.b.CreateFDiv(llvm::ConstantFP::get(c.type, 1), c.b.CreateUnaryIntrinsic(intrinsic::sqrt, c[0]));
}

// Adds the products to `sum`, if there is one.
Scalar addProducts(Call& c, const Leaves& x, const Leaves& y, Scalar sum = nullptr) {
  for (auto [first, second] : llvm::zip(x, y)) {
    Scalar product = c.t.flushed({c.b.CreateFMulFMF(first, second, c.flags())})[0];
    sum = sum ? c.b.CreateFAddFMF(sum, product, c.flags()) : product;
  }
  return sum;
}

Meaning dot(Call& c) {
  unsigned count = c.operands.size() / 2;
  return addProducts(c, c.slice(0, count), c.slice(count, count));
}

// The products are added to each other first.
Meaning addDotOfHalves(Call& c) {
  auto widen = [&](Scalar x) { return c.b.CreateFPExt(x, c.type); };
  Leaves first = mapLeaves(widen, c.slice(1, 2));
  return c.b.CreateFAddFMF(c[0], addProducts(c, first, mapLeaves(widen, c.slice(3, 2))), c.flags());
}

// --- Integers.

Meaning countBits(Call& c) {
  return c.b.CreateZExtOrTrunc(c.b.CreateUnaryIntrinsic(intrinsic::ctpop, c[0]), c.b.getInt32Ty());
}

Meaning firstBit(Call& c, intrinsic::ID end, Scalar x) {
  return c.b.CreateSExtOrTrunc(findBit(c.b, end, x), c.b.getInt32Ty());
}

template <bool kIsSigned>
Meaning multiplyWide(Call& c) {
  return Leaves{highHalfOfProduct(c.b, c[0], c[1], kIsSigned), c.b.CreateMul(c[0], c[1])};
}

Meaning divideWithRemainder(Call& c) {
  return Leaves{divideOrOnes(c.b, Binop::UDiv, c[0], c[1]), divideOrOnes(c.b, Binop::URem, c[0], c[1])};
}

Meaning addWithCarry(Call& c) {
  Scalar sum = c.b.CreateAdd(c[0], c[1]);
  return Leaves{sum, c.b.CreateICmpULT(sum, c[0])};
}

Meaning subtractWithBorrow(Call& c) {
  return Leaves{c.b.CreateSub(c[0], c[1]), c.b.CreateICmpULT(c[0], c[1])};
}

Meaning multiplyAdd(Call& c) { return c.b.CreateAdd(c.b.CreateMul(c[0], c[1]), c[2]); }

Scalar fieldMask(Call& c) { return lowBits(c.b, c.b.CreateAnd(c[0], 31)); }

Leaves bytesOf(Call& c, unsigned operand) { return reinterpret(c.b, {c[operand]}, c.b.getInt8Ty()); }

// Bytes of the reference that are zero do not count.
Meaning addMaskedDifferences(Call& c) {
  Leaves references = bytesOf(c, 0);
  Scalar sum = c.t.i32(0);
  for (auto [reference, byte] : llvm::zip(references, bytesOf(c, 1))) {
    Scalar larger = c.b.CreateBinaryIntrinsic(intrinsic::umax, reference, byte);
    Scalar difference = c.b.CreateSub(larger, c.b.CreateBinaryIntrinsic(intrinsic::umin, reference, byte));
    Scalar counted = c.b.CreateSelect(c.b.CreateIsNull(reference), reference, difference);
    sum = c.b.CreateAdd(sum, c.b.CreateZExt(counted, sum->getType()));
  }
  return c.b.CreateBinaryIntrinsic(intrinsic::uadd_sat, c[2], sum);
}

template <bool kIsSigned>
Meaning addDotOfBytes(Call& c) {
  Leaves first = bytesOf(c, 1);
  return c.b.CreateAdd(c[0], integerDot(c.b, c.b.getInt32Ty(), first, kIsSigned, bytesOf(c, 2), kIsSigned));
}

// --- Conversions.

Meaning unpackBytes(Call& c) {
  bool isSigned = c.constant(0, 2);
  return mapLeaves([&](Scalar byte) { return c.b.CreateIntCast(byte, c.type, isSigned); }, bytesOf(c, 1));
}

Meaning packBytes(Call& c) {
  enum Mode { kTruncate, kClampUnsigned, kClampSigned, kModes };
  uint32_t mode = c.constant(0, kModes);
  int lowest = mode == kClampSigned ? INT8_MIN : 0;
  auto toByte = [&](Scalar x) {
    if (mode != kTruncate) {
      x = c.b.CreateBinaryIntrinsic(intrinsic::smax, x, llvm::ConstantInt::getSigned(c.type, lowest));
      x = c.b.CreateBinaryIntrinsic(intrinsic::smin, x,
                                    llvm::ConstantInt::getSigned(c.type, lowest + UINT8_MAX));
    }
    return c.b.CreateTrunc(x, c.b.getInt8Ty());
  };
  return reinterpret(c.b, mapLeaves(toByte, c.slice(1, 4)), c.b.getInt32Ty());
}

Meaning toBits(Call& c) { return bitsOf(c.b, c[0]); }
Meaning fromBits(Call& c, llvm::Type* type) { return reinterpret(c.b, c.slice(0, c.operands.size()), type); }

Meaning floatToHalfBits(Call& c) {
  return c.b.CreateZExt(bitsOf(c.b, narrowTowardsZero(c.b, c[0], c.b.getHalfTy())), c.b.getInt32Ty());
}

Meaning halfBitsToFloat(Call& c) {
  return c.b.CreateFPExt(reinterpret(c.b, {c[0]}, c.b.getHalfTy())[0], c.b.getFloatTy());
}

template <Instruction::CastOps kCast>
Meaning doubleToInteger(Call& c) {
  return convert(c.b, kCast, c[0], c.b.getInt32Ty());
}

// clang-format off
constexpr Operation kOperations[] = {
    {6, "FAbs", "t", "hfd", native<intrinsic::fabs>},
    {7, "Saturate", "t", "hfd", [](Call& c) -> Meaning { return saturate(c.b, c[0]); }, kFlushes},
    {8, "IsNaN", "t", "hf", [](Call& c) -> Meaning { return c.b.CreateFCmpUNO(c[0], c[0]); }},
    {9, "IsInf", "t", "hf", [](Call& c) -> Meaning { return isInfinite(c.b, c[0]); }},
    {10, "IsFinite", "t", "hf", isFinite},
    {11, "IsNormal", "t", "hf", isNormal},
    {12, "Cos", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_cos)); }, kFlushes},
    {13, "Sin", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_sin)); }, kFlushes},
    {14, "Tan", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_tan)); }, kFlushes},
    {15, "Acos", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_acos)); }, kFlushes},
    {16, "Asin", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_asin)); }, kFlushes},
    {17, "Atan", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_atan)); }, kFlushes},
    {18, "Hcos", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_cosh)); }, kFlushes},
    {19, "Hsin", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_sinh)); }, kFlushes},
    {20, "Htan", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_tanh)); }, kFlushes},
    {21, "Exp", "t", "hf", exponential, kFlushes},
    {22, "Frc", "t", "hf", fraction, kFlushes},
    {23, "Log", "t", "hf", [](Call& c) { return library(c, RL_LIBRARY(rl_log2)); }, kFlushes},
    {24, "Sqrt", "t", "hf", native<intrinsic::sqrt>, kFlushes},
    {25, "Rsqrt", "t", "hf", reciprocalRoot, kFlushes},
    {26, "Round_ne", "t", "hf", native<intrinsic::roundeven>, kFlushes},
    {27, "Round_ni", "t", "hf", native<intrinsic::floor>, kFlushes},
    {28, "Round_pi", "t", "hf", native<intrinsic::ceil>, kFlushes},
    {29, "Round_z", "t", "hf", native<intrinsic::trunc>, kFlushes},
    {30, "Bfrev", "t", "wil", native<intrinsic::bitreverse>},
    {31, "Countbits", "t", "wil", countBits},
    {32, "FirstbitLo", "t", "wil", [](Call& c) { return firstBit(c, intrinsic::cttz, c[0]); }},
    {33, "FirstbitHi", "t", "wil", [](Call& c) { return firstBit(c, intrinsic::ctlz, c[0]); }},
    {34, "FirstbitSHi", "t", "wil", [](Call& c) { return firstBit(c, intrinsic::ctlz, withoutSign(c.b, c[0])); }},
    {35, "FMax", "tt", "hfd", native<intrinsic::maxnum>, kFlushes},
    {36, "FMin", "tt", "hfd", native<intrinsic::minnum>, kFlushes},
    {37, "IMax", "tt", "wil", native<intrinsic::smax>},
    {38, "IMin", "tt", "wil", native<intrinsic::smin>},
    {39, "UMax", "tt", "wil", native<intrinsic::umax>},
    {40, "UMin", "tt", "wil", native<intrinsic::umin>},
    {41, "IMul", "ii", "", multiplyWide<true>},
    {42, "UMul", "ii", "", multiplyWide<false>},
    {43, "UDiv", "ii", "", divideWithRemainder},
    {44, "UAddc", "ii", "", addWithCarry},
    {45, "USubb", "ii", "", subtractWithBorrow},
    {46, "FMad", "ttt", "hfd", [](Call& c) -> Meaning { return addProducts(c, {c[0]}, {c[1]}, c[2]); }, kFlushes},
    {47, "Fma", "ttt", "d", native<intrinsic::fma>},
    {48, "IMad", "ttt", "wil", multiplyAdd},
    {49, "UMad", "ttt", "wil", multiplyAdd},
    {50, "Msad", "iii", "", addMaskedDifferences},
    {51, "Ibfe", "iii", "", [](Call& c) -> Meaning { return extractField(c.b, c[2], c[1], fieldMask(c), true); }},
    {52, "Ubfe", "iii", "", [](Call& c) -> Meaning { return extractField(c.b, c[2], c[1], fieldMask(c), false); }},
    {53, "Bfi", "iiii", "", [](Call& c) -> Meaning { return insertField(c.b, c[3], c[2], c[1], fieldMask(c)); }},
    {54, "Dot2", "tttt", "hf", dot, kFlushes},
    {55, "Dot3", "tttttt", "hf", dot, kFlushes},
    {56, "Dot4", "tttttttt", "hf", dot, kFlushes},
    {101, "MakeDouble", "ii", "", [](Call& c) { return fromBits(c, c.b.getDoubleTy()); }},
    {102, "SplitDouble", "d", "", [](Call& c) { return fromBits(c, c.b.getInt32Ty()); }},
    {124, "BitcastI16toF16", "w", "", [](Call& c) { return fromBits(c, c.b.getHalfTy()); }},
    {125, "BitcastF16toI16", "h", "", toBits},
    {126, "BitcastI32toF32", "i", "", [](Call& c) { return fromBits(c, c.b.getFloatTy()); }},
    {127, "BitcastF32toI32", "f", "", toBits},
    {128, "BitcastI64toF64", "l", "", [](Call& c) { return fromBits(c, c.b.getDoubleTy()); }},
    {129, "BitcastF64toI64", "d", "", toBits},
    {130, "LegacyF32ToF16", "f", "", floatToHalfBits},
    {131, "LegacyF16ToF32", "i", "", halfBitsToFloat},
    {132, "LegacyDoubleToFloat", "d", "", [](Call& c) -> Meaning { return c.b.CreateFPTrunc(c[0], c.b.getFloatTy()); }, kFlushes},
    {133, "LegacyDoubleToSInt32", "d", "", doubleToInteger<Instruction::FPToSI>},
    {134, "LegacyDoubleToUInt32", "d", "", doubleToInteger<Instruction::FPToUI>},
    {162, "Dot2AddHalf", "thhhh", "f", addDotOfHalves, kFlushes},
    {163, "Dot4AddI8Packed", "iii", "", addDotOfBytes<true>},
    {164, "Dot4AddU8Packed", "iii", "", addDotOfBytes<false>},
    {219, "Unpack4x8", "ci", "wi", unpackBytes},
    {220, "Pack4x8", "ctttt", "wi", packBytes},
};
// clang-format on

}  // namespace

std::span<const Operation> arithmeticOperations() { return kOperations; }

}  // namespace rl::dxil
