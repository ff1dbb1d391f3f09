// The inputs and outputs of vertex and fragment shaders.
//
// Each is a private variable, which any index can reach. An input is filled before the entry point's code,
// and an output is written out after it.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// Whether the current OpVariable, an input, is made of the previous stage's outputs or of vertex attributes.
bool isStageInput(const Translator& t, const Type& type);

// Each takes the new variable of the current OpVariable, and gives it its first value.
void fillInput(Translator& t, const Pointer& variable);
void noteOutput(Translator& t, const Pointer& variable);

// Takes a variable that the entry point lists, which may have an effect even if no code names it.
void noteListed(Translator& t, Id variable);

void writeOutputs(Translator& t);

// Reads some of an input again: at its centroid, or else at an offset from the pixel's centre.
Value interpolateAt(Translator& t, Pointer part, const std::optional<Leaves>& offset);

}  // namespace rl::spirv
