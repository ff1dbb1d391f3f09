#pragma once

#include "frontend/dxil/translator.h"

namespace rl::dxil {

// The change of `x` across its quad, along the axis 0 or 1.
Scalar derivativeOf(Translator& t, Scalar x, unsigned axis, bool isFine);

}  // namespace rl::dxil
