#pragma once

#include "cuda/codegen/program.h"

namespace rl::cuda {

// The launch must not be empty.
Result<Tiling> tilingOf(const Program& program, const Launch& launch);

}  // namespace rl::cuda
