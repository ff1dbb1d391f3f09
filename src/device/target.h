#pragma once

#include <string_view>

#include "support/result.h"

namespace rl {

enum class Target { Host, Avx2, Avx512, Neon, Scalar, Ptx };

std::string_view targetName(Target target);
Result<Target> targetNamed(std::string_view name);

}  // namespace rl
