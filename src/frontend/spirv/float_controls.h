// The modes of SPV_KHR_float_controls. Every target rounds to nearest and keeps denormals, so the other
// modes correct each result afterwards.
#pragma once

#include "frontend/common/reals.h"
#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Notes the current execution mode if it is a float control, and says whether it was.
bool applyFloatControl(Translator& t);

// Whether the current instruction rounds a result of this type towards zero.
bool roundsTowardsZero(Translator& t, llvm::Type* type);

Scalar addTowardsZero(Translator& t, Scalar x, Scalar y);
Scalar multiplyTowardsZero(Translator& t, Scalar x, Scalar y);
Scalar integerToFloatTowardsZero(Translator& t, Scalar x, bool isSigned, llvm::Type* type);

// To another width, in the current instruction's rounding mode. Folds for a constant.
Scalar resizeFloat(Translator& t, Scalar x, llvm::Type* type);

// Flushes those of a width for which the shader asks that, unless the current instruction only moves or
// compares numbers. Translator::numbers does so to operands.
Leaves flushIfAsked(Translator& t, const Leaves& leaves);
void flushResult(Translator& t);

}  // namespace rl::spirv
