#pragma once

#include <array>
#include <cstdint>

namespace rl {

using BuildId = std::array<uint8_t, 16>;

// The linker's hash of the program or library that holds this code. Zero if the linker made none.
BuildId buildId();

}  // namespace rl
