#pragma once

#include <string_view>

namespace rl::cuda {

// Defines the entry points of cuda/traversal/traversal.h.
std::string_view traversalBitcode();

}  // namespace rl::cuda
