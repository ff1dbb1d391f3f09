// GLSL.std.450. Its operands start at word 5.
#include <numbers>

#include "frontend/common/library.h"
#include "frontend/common/powers.h"
#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/floats.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"
#include "shaderlib/maths.h"

namespace rl::spirv {
namespace {

namespace intrinsic = llvm::Intrinsic;

constexpr unsigned kFirst = 5;

template <size_t kCount>
bool onFloats(Translator& t, auto function) {
  return elementwise<kCount>(t, kFirst, Number::Float, function);
}

bool onIntegers(Translator& t, auto function) { return elementwise<1>(t, kFirst, Number::Int, function); }

template <size_t kCount>
bool native(Translator& t, intrinsic::ID id, Number number = Number::Float) {
  return elementwise<kCount>(t, kFirst, number, [&](Scalar x, auto... others) {
    return t.b.CreateIntrinsic(id, x->getType(), {x, others...});
  });
}

template <size_t kCount>
bool inSinglePrecision(Translator& t, auto function) {
  return onFloats<kCount>(t, [&](auto... operands) {
    llvm::Type* type = t.resultLeaf(Number::Float);
    require(!type->isDoubleTy(), "it is not defined for 64 bits");
    return t.b.CreateFPCast(function(t, t.b.CreateFPCast(operands, t.b.getFloatTy())...), type);
  });
}

template <class... Parameters>
bool library(Translator& t, LibraryFunction<float(Parameters...)> function) {
  return inSinglePrecision<sizeof...(Parameters)>(t, function);
}

Scalar power(Translator& t, Scalar base, Scalar exponent) {
  Scalar product = powerBySquaring(t.b, base, exponent);
  return product ? product : RL_LIBRARY(rl_pow)(t, base, exponent);
}

// Calls whichever of two library functions suits the type of `x`.
Scalar byWidth(Translator& t, auto single, auto twice, Scalar x, Scalar second) {
  if (x->getType()->isDoubleTy()) return twice(t, x, second);
  return t.b.CreateFPCast(single(t, t.b.CreateFPCast(x, t.b.getFloatTy()), second), x->getType());
}

bool clamp(Translator& t, Number number, intrinsic::ID max, intrinsic::ID min) {
  return elementwise<3>(t, kFirst, number, [&](Scalar x, Scalar low, Scalar high) {
    return t.b.CreateBinaryIntrinsic(min, t.b.CreateBinaryIntrinsic(max, x, low), high);
  });
}

bool scaleBy(Translator& t, double factor) {
  return onFloats<1>(t, [&](Scalar x) { return Floats(t).mul(x, Floats::number(factor, x)); });
}

Scalar floatSign(Translator& t, Scalar x) {
  Scalar one = t.b.CreateCopySign(Floats::number(1, x), x);
  return t.b.CreateSelect(t.b.CreateFCmpONE(x, Floats::number(0, x)), one, x);
}

Scalar integerSign(Translator& t, Scalar x) {
  Scalar isNotZero = t.b.CreateZExt(t.b.CreateIsNotNull(x), x->getType());
  return t.b.CreateOr(t.b.CreateAShr(x, widthOf(x) - 1), isNotZero);
}

Scalar highestBit(Translator& t, Scalar x, bool isSigned) {
  unsigned top = widthOf(x) - 1;
  if (isSigned) x = withoutSign(t, x);
  return t.b.CreateSub(llvm::ConstantInt::get(x->getType(), top),
                       t.b.CreateBinaryIntrinsic(intrinsic::ctlz, x, t.b.getFalse()));
}

Scalar smoothStep(Translator& t, Scalar low, Scalar high, Scalar x) {
  Floats f(t);
  Scalar along = f.sub(x, low);
  Scalar s = saturate(t, t.b.CreateFDiv(along, f.sub(high, low)), 0);
  Scalar square = f.mul(s, s);
  return f.mul(square, f.sub(Floats::number(3, s), f.mul(Floats::number(2, s), s)));
}

Scalar mix(const Floats& f, Scalar x, Scalar y, Scalar weight) {
  Scalar rest = f.mul(x, f.sub(Floats::number(1, x), weight));
  return f.add(rest, f.mul(y, weight));
}

// The second result goes into a structure with the first, or through a pointer.
bool defineTwo(Translator& t, const Leaves& first, const Leaves& second, bool isStruct) {
  t.define(isStruct ? join(first, second) : first);
  if (isStruct) return true;
  Pointer target = t.pointer(kFirst + 1);
  require(target.pointee->hasLeaves(second) && !(target.qualifiers & kReadOnly),
          "the pointer has the wrong type");
  store(t, target, {target.pointee, second});
  return true;
}

bool modf(Translator& t, bool isStruct) {
  Leaves operand = t.numbers(kFirst, Number::Float);
  Leaves whole = mapLeaves([&](Scalar x) { return t.b.CreateUnaryIntrinsic(intrinsic::trunc, x); }, operand);
  auto fraction = [&](Scalar x, Scalar integer) {
    Scalar rest = t.b.CreateFSub(x, integer);
    // Infinity has no fraction.
    return t.b.CreateCopySign(t.b.CreateSelect(t.b.CreateFCmpOEQ(x, integer), Floats::number(0, x), rest), x);
  };
  return defineTwo(t, mapLeaves(fraction, operand, whole), whole, isStruct);
}

bool frexp(Translator& t, bool isStruct) {
  Scalar exponent = t.allocate(4, 4, "exponent");
  Leaves significands;
  Leaves exponents;
  for (Scalar x : t.numbers(kFirst, Number::Float)) {
    significands.push_back(byWidth(t, RL_LIBRARY(rl_frexp), RL_LIBRARY(rl_frexp_f64), x, exponent));
    exponents.push_back(t.b.CreateLoad(t.b.getInt32Ty(), exponent));
  }
  return defineTwo(t, significands, exponents, isStruct);
}

// Beyond these bounds, every type gives zero or infinity.
Scalar clampExponent(Translator& t, Scalar exponent) {
  constexpr int kBound = 4096;
  llvm::Type* type = t.b.getIntNTy(std::max(32u, widthOf(exponent)));
  Scalar wide = t.b.CreateSExt(exponent, type);
  wide = t.b.CreateBinaryIntrinsic(intrinsic::smin, wide, llvm::ConstantInt::getSigned(type, kBound));
  wide = t.b.CreateBinaryIntrinsic(intrinsic::smax, wide, llvm::ConstantInt::getSigned(type, -kBound));
  return t.b.CreateTrunc(wide, t.b.getInt32Ty());
}

bool ldexp(Translator& t) {
  Leaves operand = t.numbers(kFirst, Number::Float);
  auto nearestOf = [&](Scalar x, Scalar exponent) {
    return byWidth(t, RL_LIBRARY(rl_ldexp), RL_LIBRARY(rl_ldexp_f64), x, exponent);
  };
  auto scale = [&](Scalar x, Scalar given) {
    Scalar exponent = clampExponent(t, given);
    Scalar nearest = nearestOf(x, exponent);
    if (!roundsTowardsZero(t, x->getType())) return nearest;
    return correctTowardsZero(t, nearest, x, nearestOf(nearest, t.b.CreateNeg(exponent)));
  };
  t.define(mapLeaves(scale, operand, t.numbers(kFirst + 1, Number::Int, operand.size())));
  return true;
}

bool translateElementwise(Translator& t, GLSLstd450 function) {
  Floats f(t);
  switch (function) {
      // clang-format off
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return native<1>(t, intrinsic::roundeven);
    case GLSLstd450Trunc: return native<1>(t, intrinsic::trunc);
    case GLSLstd450Floor: return native<1>(t, intrinsic::floor);
    case GLSLstd450Ceil: return native<1>(t, intrinsic::ceil);
    case GLSLstd450FAbs: return native<1>(t, intrinsic::fabs);
    case GLSLstd450Sqrt: return native<1>(t, intrinsic::sqrt);
    case GLSLstd450Fma: return onFloats<3>(t, std::bind_front(&Floats::fma, f));
    case GLSLstd450FMin:
    case GLSLstd450NMin: return native<2>(t, intrinsic::minnum);
    case GLSLstd450FMax:
    case GLSLstd450NMax: return native<2>(t, intrinsic::maxnum);
    case GLSLstd450UMin: return native<2>(t, intrinsic::umin, Number::Int);
    case GLSLstd450UMax: return native<2>(t, intrinsic::umax, Number::Int);
    case GLSLstd450SMin: return native<2>(t, intrinsic::smin, Number::Int);
    case GLSLstd450SMax: return native<2>(t, intrinsic::smax, Number::Int);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return clamp(t, Number::Float, intrinsic::maxnum, intrinsic::minnum);
    case GLSLstd450UClamp: return clamp(t, Number::Int, intrinsic::umax, intrinsic::umin);
    case GLSLstd450SClamp: return clamp(t, Number::Int, intrinsic::smax, intrinsic::smin);
    case GLSLstd450Radians: return scaleBy(t, std::numbers::pi / 180);
    case GLSLstd450Degrees: return scaleBy(t, 180 / std::numbers::pi);
    case GLSLstd450Sin: return library(t, RL_LIBRARY(rl_sin));
    case GLSLstd450Cos: return library(t, RL_LIBRARY(rl_cos));
    case GLSLstd450Tan: return library(t, RL_LIBRARY(rl_tan));
    case GLSLstd450Asin: return library(t, RL_LIBRARY(rl_asin));
    case GLSLstd450Acos: return library(t, RL_LIBRARY(rl_acos));
    case GLSLstd450Atan: return library(t, RL_LIBRARY(rl_atan));
    case GLSLstd450Atan2: return library(t, RL_LIBRARY(rl_atan2));
    case GLSLstd450Sinh: return library(t, RL_LIBRARY(rl_sinh));
    case GLSLstd450Cosh: return library(t, RL_LIBRARY(rl_cosh));
    case GLSLstd450Tanh: return library(t, RL_LIBRARY(rl_tanh));
    case GLSLstd450Asinh: return library(t, RL_LIBRARY(rl_asinh));
    case GLSLstd450Acosh: return library(t, RL_LIBRARY(rl_acosh));
    case GLSLstd450Atanh: return library(t, RL_LIBRARY(rl_atanh));
    case GLSLstd450Pow: return inSinglePrecision<2>(t, power);
    case GLSLstd450Exp: return library(t, RL_LIBRARY(rl_exp));
    case GLSLstd450Exp2: return library(t, RL_LIBRARY(rl_exp2));
    case GLSLstd450Log: return library(t, RL_LIBRARY(rl_log));
    case GLSLstd450Log2: return library(t, RL_LIBRARY(rl_log2));
    case GLSLstd450Modf: return modf(t, false);
    case GLSLstd450ModfStruct: return modf(t, true);
    case GLSLstd450Frexp: return frexp(t, false);
    case GLSLstd450FrexpStruct: return frexp(t, true);
    case GLSLstd450Ldexp: return ldexp(t);
    case GLSLstd450InverseSqrt: return onFloats<1>(t, [&](Scalar x) { return f.reciprocal(f.sqrt(x)); });
    case GLSLstd450FSign: return onFloats<1>(t, [&](Scalar x) { return floatSign(t, x); });
    case GLSLstd450SSign: return onIntegers(t, [&](Scalar x) { return integerSign(t, x); });
    case GLSLstd450FindILsb: return onIntegers(t, [&](Scalar x) { return findBit(t, intrinsic::cttz, x); });
    case GLSLstd450FindUMsb: return onIntegers(t, [&](Scalar x) { return highestBit(t, x, false); });
    case GLSLstd450FindSMsb: return onIntegers(t, [&](Scalar x) { return highestBit(t, x, true); });
    case GLSLstd450FMix: return onFloats<3>(t, [&](auto... operands) { return mix(f, operands...); });
    case GLSLstd450SmoothStep: return onFloats<3>(t, [&](auto... operands) { return smoothStep(t, operands...); });
    // clang-format on
    case GLSLstd450SAbs:
      return onIntegers(
          t, [&](Scalar x) { return t.b.CreateBinaryIntrinsic(intrinsic::abs, x, t.b.getFalse()); });
    case GLSLstd450Fract:
      return onFloats<1>(t,
                         [&](Scalar x) { return f.sub(x, t.b.CreateUnaryIntrinsic(intrinsic::floor, x)); });
    case GLSLstd450Step:
      return onFloats<2>(t, [&](Scalar edge, Scalar x) {
        return t.b.CreateSelect(t.b.CreateFCmpOLT(x, edge), Floats::number(0, x), Floats::number(1, x));
      });
    default:
      return false;
  }
}

Scalar length(Translator& t, const Floats& f, const Leaves& x) {
  return x.size() == 1 ? magnitude(t, x[0]) : f.sqrt(f.dot(x, x));
}

Leaves cross(const Floats& f, const Leaves& x, const Leaves& y) {
  require(x.size() == 3, "the operands must have three components");
  Leaves result;
  for (auto [i, j] : {std::pair{1, 2}, {2, 0}, {0, 1}}) {
    Scalar product = f.mul(x[i], y[j]);
    result.push_back(f.sub(product, f.mul(y[i], x[j])));
  }
  return result;
}

Leaves refract(Translator& t, const Floats& f, const Leaves& incident, const Leaves& normal) {
  Scalar eta = t.b.CreateFPCast(t.numbers(kFirst + 2, Number::Float, 1)[0], incident[0]->getType());
  Scalar zero = Floats::number(0, eta);
  Scalar one = Floats::number(1, eta);
  Scalar cosine = f.dot(normal, incident);
  Scalar sineSquared = f.sub(one, f.mul(cosine, cosine));
  Scalar k = f.sub(one, f.mul(f.mul(eta, eta), sineSquared));
  Scalar root = f.sqrt(k);
  Leaves along = f.scale(normal, f.add(f.mul(eta, cosine), root));
  Scalar isTrapped = t.b.CreateFCmpOLT(k, zero);
  return mapLeaves([&](Scalar x) { return t.b.CreateSelect(isTrapped, zero, x); },
                   f.sub(f.scale(incident, eta), along));
}

Leaves faceForward(Translator& t, const Floats& f, const Leaves& normal, const Leaves& incident) {
  Scalar cosine = f.dot(t.like(kFirst + 2, normal), incident);
  Scalar faces = t.b.CreateFCmpOLT(cosine, Floats::number(0, cosine));
  return mapLeaves([&](Scalar x) { return t.b.CreateSelect(faces, x, t.b.CreateFNeg(x)); }, normal);
}

size_t orderOfSquareMatrix(Translator& t) {
  const Type& type = *t.value(kFirst, Kind::Matrix).type;
  require(type.count == type.element->count, "the matrix must be square");
  return type.count;
}

Leaves geometric(Translator& t, GLSLstd450 function) {
  Floats f(t);
  Leaves x = t.numbers(kFirst, Number::Float);
  auto second = [&] { return t.like(kFirst + 1, x); };
  switch (function) {
    case GLSLstd450Length:
      return {length(t, f, x)};
    case GLSLstd450Distance:
      return {length(t, f, f.sub(x, second()))};
    case GLSLstd450Normalize:
      return f.scale(x, f.reciprocal(length(t, f, x)));
    case GLSLstd450Cross:
      return cross(f, x, second());
    case GLSLstd450FaceForward:
      return faceForward(t, f, x, second());
    case GLSLstd450Reflect:
      return f.sub(x, f.scale(second(), f.mul(Floats::number(2, x[0]), f.dot(second(), x))));
    case GLSLstd450Refract:
      return refract(t, f, x, second());
    case GLSLstd450Determinant:
      return {f.determinant(x, orderOfSquareMatrix(t))};
    default:
      return f.inverse(x, orderOfSquareMatrix(t));
  }
}

double largestOf(unsigned bits, bool isSigned) { return (1 << (bits - isSigned)) - 1; }

Leaves packNormalized(Translator& t, unsigned bits, bool isSigned) {
  auto encode = [&](Scalar x) {
    Scalar scaled =
        t.b.CreateFMul(saturate(t, x, isSigned ? -1 : 0), Floats::number(largestOf(bits, isSigned), x));
    Scalar rounded =
        t.b.CreateFPToSI(t.b.CreateUnaryIntrinsic(intrinsic::roundeven, scaled), t.b.getInt32Ty());
    return t.b.CreateTrunc(rounded, t.b.getIntNTy(bits));
  };
  return reinterpret(t, mapLeaves(encode, t.leavesOf(kFirst, t.b.getFloatTy(), 32 / bits)), t.b.getInt32Ty());
}

Leaves unpackNormalized(Translator& t, unsigned bits, bool isSigned) {
  auto decode = [&](Scalar field) {
    Scalar x = t.b.CreateSIToFP(t.b.CreateIntCast(field, t.b.getInt32Ty(), isSigned), t.b.getFloatTy());
    x = t.b.CreateFDiv(x, Floats::number(largestOf(bits, isSigned), x));
    return isSigned ? t.b.CreateMaxNum(x, Floats::number(-1, x)) : x;
  };
  return mapLeaves(decode, reinterpret(t, t.numbers(kFirst, Number::Int, 1), t.b.getIntNTy(bits)));
}

Leaves castFloats(Translator& t, const Leaves& leaves, llvm::Type* type) {
  return flushIfAsked(t,
                      mapLeaves([&](Scalar x) { return resizeFloat(t, x, type); }, flushIfAsked(t, leaves)));
}

Leaves acrossComponents(Translator& t, GLSLstd450 function) {
  switch (function) {
      // clang-format off
    case GLSLstd450PackSnorm4x8: return packNormalized(t, 8, true);
    case GLSLstd450PackUnorm4x8: return packNormalized(t, 8, false);
    case GLSLstd450PackSnorm2x16: return packNormalized(t, 16, true);
    case GLSLstd450PackUnorm2x16: return packNormalized(t, 16, false);
    case GLSLstd450UnpackSnorm4x8: return unpackNormalized(t, 8, true);
    case GLSLstd450UnpackUnorm4x8: return unpackNormalized(t, 8, false);
    case GLSLstd450UnpackSnorm2x16: return unpackNormalized(t, 16, true);
    case GLSLstd450UnpackUnorm2x16: return unpackNormalized(t, 16, false);
    // clang-format on
    case GLSLstd450PackHalf2x16:
      return reinterpret(t, castFloats(t, t.numbers(kFirst, Number::Float), t.b.getHalfTy()),
                         t.b.getInt32Ty());
    case GLSLstd450UnpackHalf2x16:
      return castFloats(t, reinterpret(t, t.numbers(kFirst, Number::Int), t.b.getHalfTy()), t.b.getFloatTy());
    case GLSLstd450PackDouble2x32:
      return reinterpret(t, t.numbers(kFirst, Number::Int), t.b.getDoubleTy());
    case GLSLstd450UnpackDouble2x32:
      return reinterpret(t, t.numbers(kFirst, Number::Float), t.b.getInt32Ty());
    case GLSLstd450Length:
    case GLSLstd450Distance:
    case GLSLstd450Normalize:
    case GLSLstd450Cross:
    case GLSLstd450FaceForward:
    case GLSLstd450Reflect:
    case GLSLstd450Refract:
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
      return geometric(t, function);
    default:
      refuse("GLSL.std.450 ", nameOf(function));
  }
}

}  // namespace

void translateGlsl(Translator& t) {
  require(t.word(4) < GLSLstd450Count, "GLSL.std.450 has no instruction ", t.word(4));
  auto function = GLSLstd450(t.word(4));
  if (!translateElementwise(t, function)) t.define(acrossComponents(t, function));
}

}  // namespace rl::spirv
