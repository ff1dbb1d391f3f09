#pragma once

#include <functional>

namespace rl {

// Runs `work` in a copy of this process, silently and with no lasting effect, and tells whether it returned
// within that many seconds. True if no copy can be made. For other people's parsers that crash on bad input.
bool survivesTrial(const std::function<void()>& work, unsigned seconds);

}  // namespace rl
