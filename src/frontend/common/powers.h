// Highlights and Fresnel terms have small whole exponents, for which squaring is quicker than a logarithm.
#pragma once

#include "frontend/common/scalars.h"

namespace rl::frontend {

// What exp2(exponent * log2(base)) gives, also for zeros and negative bases. Its relative error is at most
// `exponent` * 2^-24, which is less than Vulkan and Direct3D allow that formula.
// Null unless the exponent is a constant, whole, and from 1 to 256.
Scalar powerBySquaring(Builder& b, Scalar base, Scalar exponent);

}  // namespace rl::frontend
