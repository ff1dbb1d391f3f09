// Integer arithmetic that has a defined result for all operands.
#pragma once

#include "frontend/common/scalars.h"

namespace rl::frontend {

using Binop = llvm::Instruction::BinaryOps;

// `y`, or 1 where dividing `x` by it would trap. Takes vectors too.
llvm::Value* safeDivisor(Builder& b, Binop opcode, llvm::Value* x, llvm::Value* y);
Scalar divide(Builder& b, Binop opcode, Scalar x, Scalar y);

// The count, of any width, is taken modulo the width of `x`.
Scalar shifted(Builder& b, Binop opcode, Scalar x, Scalar count);

// An integer of `width` bits whose lowest `count`, an i32, are set.
Scalar lowBits(Builder& b, Scalar count, unsigned width = 32);

// The field has the low bits of `mask`, moved up by `offset`.
Scalar insertField(Builder& b, Scalar base, Scalar field, Scalar offset, Scalar mask);
Scalar extractField(Builder& b, Scalar base, Scalar offset, Scalar mask, bool isSigned);

// The zeros at the end that cttz or ctlz names, or -1 if all bits are zero.
Scalar findBit(Builder& b, llvm::Intrinsic::ID end, Scalar x);
// Sets the bits that differ from the sign.
Scalar withoutSign(Builder& b, Scalar x);

Scalar highHalfOfProduct(Builder& b, Scalar x, Scalar y, bool isSigned);

// Of operands that are first widened to `type`.
Scalar integerDot(Builder& b, llvm::Type* type, const Leaves& x, bool isXSigned, const Leaves& y,
                  bool isYSigned);

// The same bits as leaves of another type, the low ones first.
Leaves reinterpret(Builder& b, const Leaves& leaves, llvm::Type* type);

}  // namespace rl::frontend
