// What checking mode needs to be told of a SPIR-V shader; see ir/checks.h. Outside that mode, none of this
// emits anything.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Notes an index into the pointee, for the accesses that follow.
void noteIndex(Translator& t, Pointer& whole, Scalar index);

// Whether an access may be made. Null if it always may.
Scalar checkIndices(Translator& t, const Pointer& pointer);

// The same for a component of a vector that is a value.
Scalar checkComponent(Translator& t, Scalar index, uint32_t count);

// For a variable with no initialiser that is, or may be copied to, a payload or callable data of this
// shader's own.
void markUnwritten(Translator& t, const Pointer& variable, std::string_view name);

// Whether it is the structure of such a payload. DXC and Slang fill that from a local variable.
bool isOutgoingStructure(Translator& t, const Type& type);

// The value of ir::kPayloadType, or empty.
std::string describePayload(Translator& t, const Type& type, std::string_view name = "");

}  // namespace rl::spirv
