#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

bool convert(Translator& t, Number from, Number to, auto function) {
  llvm::Type* type = t.resultLeaf(to);
  return elementwise<1>(t, 3, from, [&](Scalar x) { return function(x, type); });
}

bool floatToInteger(Translator& t, llvm::Intrinsic::ID saturating) {
  return convert(t, Number::Float, Number::Int, [&](Scalar x, llvm::Type* type) {
    return t.b.CreateIntrinsic(saturating, {type, x->getType()}, {x});
  });
}

bool integerToFloat(Translator& t, llvm::Instruction::CastOps cast) {
  return convert(t, Number::Int, Number::Float, [&](Scalar x, llvm::Type* type) {
    return roundsTowardsZero(t, type)
               ? integerToFloatTowardsZero(t, x, cast == llvm::Instruction::SIToFP, type)
               : t.b.CreateCast(cast, x, type);
  });
}

bool resizeInteger(Translator& t, bool isSigned) {
  return convert(t, Number::Int, Number::Int,
                 [&](Scalar x, llvm::Type* type) { return t.b.CreateIntCast(x, type, isSigned); });
}

// Calls no intrinsic, so that OpSpecConstantOp can fold it.
Scalar quantize(Translator& t, Scalar x) {
  return t.b.CreateFPCast(flushDenormal(t, t.b.CreateFPCast(x, t.b.getHalfTy())), x->getType());
}

void requireBits(const Type& type) {
  bool isAddress = type.kind == Kind::AccelerationStructure ||
                   (type.kind == Kind::Pointer && type.storage == spv::StorageClass::PhysicalStorageBuffer);
  Kind kind = type.kind == Kind::Vector ? type.element->kind : type.kind;
  require(isAddress || kind == Kind::Int || kind == Kind::Float, "type %", type.id, " is not made of bits");
}

bool bitcast(Translator& t) {
  Value operand = t.value(3);
  requireBits(*operand.type);
  requireBits(t.resultType());
  t.define(reinterpret(t, operand.leaves, t.resultType().leaves[0]));
  return true;
}

}  // namespace

Leaves reinterpret(Translator& t, const Leaves& leaves, llvm::Type* type) {
  unsigned from = leaves[0]->getType()->getScalarSizeInBits();
  unsigned to = type->getScalarSizeInBits();
  require(from * leaves.size() % to == 0, "the operand and the result differ in size");
  Leaves results;
  for (unsigned start = 0; start < from * leaves.size(); start += to) {
    Scalar bits = nullptr;
    for (unsigned done = 0; done < to; done += from) {
      Scalar piece = t.b.CreateBitCast(leaves[(start + done) / from], t.b.getIntNTy(from));
      if (start % from) piece = t.b.CreateLShr(piece, start % from);
      piece = t.b.CreateZExtOrTrunc(piece, t.b.getIntNTy(to));
      bits = bits ? t.b.CreateOr(t.b.CreateShl(piece, done), bits) : piece;
    }
    results.push_back(t.b.CreateBitCast(bits, type));
  }
  return results;
}

bool translateConversion(Translator& t) {
  switch (t.opcode()) {
    case Op::OpConvertFToU:
      return floatToInteger(t, llvm::Intrinsic::fptoui_sat);
    case Op::OpConvertFToS:
      return floatToInteger(t, llvm::Intrinsic::fptosi_sat);
    case Op::OpConvertUToF:
      return integerToFloat(t, llvm::Instruction::UIToFP);
    case Op::OpConvertSToF:
      return integerToFloat(t, llvm::Instruction::SIToFP);
    case Op::OpUConvert:
      return resizeInteger(t, false);
    case Op::OpSConvert:
      return resizeInteger(t, true);
    case Op::OpFConvert:
      return convert(t, Number::Float, Number::Float,
                     [&](Scalar x, llvm::Type* type) { return resizeFloat(t, x, type); });
    case Op::OpQuantizeToF16:
      return elementwise<1>(t, 3, Number::Float, [&](Scalar x) { return quantize(t, x); });
    case Op::OpBitcast:
    case Op::OpConvertUToAccelerationStructureKHR:
      return bitcast(t);
    case Op::OpConvertUToPtr:
      t.define(t.b.CreateZExt(t.numbers(3, Number::Int, 1)[0], t.b.getInt64Ty()));
      return true;
    case Op::OpConvertPtrToU: {
      Value pointer = t.value(3, Kind::Pointer);
      requireBits(*pointer.type);
      t.define(t.b.CreateTrunc(pointer.leaves[0], t.resultLeaf(Number::Int)));
      return true;
    }
    default:
      return false;
  }
}

}  // namespace rl::spirv
