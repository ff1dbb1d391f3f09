// Moves values to and from every kind of memory.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

Pointer allocate(Translator& t, const Type& type, const llvm::Twine& name = "");
// Where a large value is held.
Pointer memoryOf(const Value& large);

Value load(Translator& t, const Pointer& source);
void store(Translator& t, const Pointer& target, const Value& value);
// For local memory.
void storeZero(Translator& t, const Pointer& target);

// Where to make one access to the whole of a scalar, or of a local variable.
Scalar addressOf(Translator& t, const Pointer& pointer, bool isForWriting);

bool translateMemory(Translator& t);

}  // namespace rl::spirv
