// Values by which checking mode knows what has gone stale, or lost bits.
#pragma once

#include "abi/host_calls.h"

namespace rl::abi {

// In place of kNullOnPurpose, once the descriptor's resource, its view or its memory is gone.
constexpr uint64_t kDestroyed = 2;

// Half precision rounds a NaN's tag down to a multiple of this. No tag is smaller.
constexpr uint32_t kHalfNanTagStep = 1 << 13;

}  // namespace rl::abi
