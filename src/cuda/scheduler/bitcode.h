#pragma once

#include <string_view>

namespace rl::cuda {

// Defines the kernel bodies of cuda/scheduler/thread.h.
std::string_view schedulerBitcode();

}  // namespace rl::cuda
