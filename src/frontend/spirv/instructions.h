// Each of these translates the current instruction if it belongs to its family, and says whether it did.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

bool translateArithmetic(Translator& t);
bool translateAtomic(Translator& t);  // and barriers and clocks
bool translateComposite(Translator& t);
bool translateConversion(Translator& t);
bool translateImage(Translator& t);
bool translateLinearAlgebra(Translator& t);
bool translateRayQuery(Translator& t);
bool translateRayTracing(Translator& t);
bool translateSubgroup(Translator& t);

// An OpExtInst of GLSL.std.450.
void translateGlsl(Translator& t);

// The composite of the result type whose parts are the operands.
Value construct(Translator& t);

// The same bits as leaves of another type, the low ones first.
Leaves reinterpret(Translator& t, const Leaves& leaves, llvm::Type* type);

// An integer of `width` bits whose lowest `count`, an i32, are set.
Scalar lowBits(Translator& t, Scalar count, unsigned width = 32);

// Whether the current instruction needs to know which invocations of a subgroup are active.
bool isCrossLane(Translator& t);

}  // namespace rl::spirv
