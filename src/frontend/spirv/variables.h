#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

constexpr unsigned kInitializerWord = 4;  // of an OpVariable

// Gives the current OpVariable its memory, or enters it in the interface.
void defineVariable(Translator& t);

// Notes the current OpVariable, outside any function, for its first use.
void declareVariable(Translator& t);

// The attributes that an intersection shader reports, or a null pointer.
Scalar reportedAttributes(Translator& t);

}  // namespace rl::spirv
