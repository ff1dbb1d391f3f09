#pragma once

#include <optional>

#include "commands.h"
#include "files/files.h"

namespace rl::tool {

// Turns a profile's counts of steps into a PNG, and says what it has done. Only `part` of the launch is kept.
Status writeHeatMap(const Path& counts, const Path& picture, std::optional<Region> part);

}  // namespace rl::tool
