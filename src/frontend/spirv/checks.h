// What checking mode needs to be told of a SPIR-V shader; see ir/checks.h. Outside that mode, none of this
// emits anything.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Notes an index into the pointee, for the accesses that follow.
void noteIndex(Translator& t, Pointer& whole, Scalar index);

// Whether an access may be made. Null if it always may.
Scalar checkIndices(Translator& t, const Pointer& pointer);

// For a payload or callable data of this shader's own.
void markUnwritten(Translator& t, const Pointer& variable);

// The value of ir::kPayloadType, or empty.
std::string describePayload(Translator& t, const Type& type, std::string_view name = "");

}  // namespace rl::spirv
