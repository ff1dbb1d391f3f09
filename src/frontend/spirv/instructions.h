// Each of these translates the current instruction if it belongs to its family, and says whether it did.
#pragma once

#include "frontend/common/integers.h"
#include "frontend/common/reals.h"
#include "frontend/spirv/translator.h"

namespace rl::spirv {

bool translateArithmetic(Translator& t);
bool translateAtomic(Translator& t);  // and barriers and clocks
bool translateComposite(Translator& t);
bool translateConversion(Translator& t);
bool translateFragment(Translator& t);
bool translateImage(Translator& t);
bool translateLinearAlgebra(Translator& t);
bool translatePrinting(Translator& t);
bool translateRayQuery(Translator& t);
bool translateRayTracing(Translator& t);
bool translateSubgroup(Translator& t);

// An OpExtInst of GLSL.std.450.
void translateGlsl(Translator& t);

// The current OpExecutionMode, if it is one of fragment shaders.
bool applyFragmentMode(Translator& t);

Scalar derivativeOf(Translator& t, Scalar value, unsigned axis, bool isFine);

// Within its pixel.
Leaves samplePosition(Translator& t, Scalar sample);

// The composite of the result type whose parts are the operands.
Value construct(Translator& t);

// Whether the current instruction needs to know which invocations of a subgroup are active.
bool isCrossLane(Translator& t);

}  // namespace rl::spirv
