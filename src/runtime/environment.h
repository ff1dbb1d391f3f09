// Settings in environment variables.
#pragma once

#include <string_view>

#include "support/result.h"

namespace rl {

// Empty if it is not set, or if the process has more rights than the user who set it.
std::string_view setting(const char* name);

// False if it is not set.
Result<bool> switchNamed(const char* name);

// Absolute, since the program may change its working folder later. Empty if it is not set.
std::string pathNamed(const char* name);

}  // namespace rl
