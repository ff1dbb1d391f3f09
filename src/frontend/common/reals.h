// Floating-point formulas that several languages need. Every target rounds to nearest and keeps denormals.
#pragma once

#include "frontend/common/scalars.h"

namespace rl::frontend {

Scalar bitsOf(Builder& b, Scalar x);
Scalar magnitude(Builder& b, Scalar x);
Scalar isInfinite(Builder& b, Scalar x);

// Between `low` and 1. NaN gives `low`.
Scalar saturate(Builder& b, Scalar x, double low = 0);

// A zero of the same sign for a denormal, and otherwise `x`. Folds for a constant.
Scalar flushDenormal(Builder& b, Scalar x);

// The next float towards zero where `wentAway` holds. From infinity that is the largest one.
Scalar stepBack(Builder& b, Scalar nearest, Scalar wentAway);
// `nearest` was rounded from a function of `x`, and `undone` is the exact inverse function of `nearest`.
Scalar correctTowardsZero(Builder& b, Scalar nearest, Scalar x, Scalar undone);
Scalar narrowTowardsZero(Builder& b, Scalar x, llvm::Type* type);

// What the cast would do, but a float saturates an integer and NaN gives zero. Takes vectors too.
llvm::Value* convert(Builder& b, llvm::Instruction::CastOps cast, llvm::Value* x, llvm::Type* type);
// Whether `convert` makes anything but the cast itself.
bool needsConversion(llvm::Instruction::CastOps cast, llvm::Type* from, llvm::Type* to);

}  // namespace rl::frontend
