#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

bool convertEach(Translator& t, Number from, Number to, auto function) {
  llvm::Type* type = t.resultLeaf(to);
  return elementwise<1>(t, 3, from, [&](Scalar x) { return function(x, type); });
}

bool floatToInteger(Translator& t, llvm::Instruction::CastOps cast) {
  return convertEach(t, Number::Float, Number::Int,
                     [&](Scalar x, llvm::Type* type) { return convert(t, cast, x, type); });
}

bool integerToFloat(Translator& t, llvm::Instruction::CastOps cast) {
  return convertEach(t, Number::Int, Number::Float, [&](Scalar x, llvm::Type* type) {
    return roundsTowardsZero(t, type)
               ? integerToFloatTowardsZero(t, x, cast == llvm::Instruction::SIToFP, type)
               : t.b.CreateCast(cast, x, type);
  });
}

bool resizeInteger(Translator& t, bool isSigned) {
  return convertEach(t, Number::Int, Number::Int,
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

bool translateConversion(Translator& t) {
  switch (t.opcode()) {
    case Op::OpConvertFToU:
      return floatToInteger(t, llvm::Instruction::FPToUI);
    case Op::OpConvertFToS:
      return floatToInteger(t, llvm::Instruction::FPToSI);
    case Op::OpConvertUToF:
      return integerToFloat(t, llvm::Instruction::UIToFP);
    case Op::OpConvertSToF:
      return integerToFloat(t, llvm::Instruction::SIToFP);
    case Op::OpUConvert:
      return resizeInteger(t, false);
    case Op::OpSConvert:
      return resizeInteger(t, true);
    case Op::OpFConvert:
      return convertEach(t, Number::Float, Number::Float,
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
