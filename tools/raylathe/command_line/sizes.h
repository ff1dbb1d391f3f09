// How sizes are written on the command line.
#pragma once

#include "commands.h"

namespace rl::tool {

Result<Size> parseSize(const std::string& text);
Result<Sides> parseGrid(const std::string& text);
Result<Region> parseRegion(const std::string& text);

// Empty if the text is malformed.
std::vector<uint64_t> shapeIn(std::string_view text);

}  // namespace rl::tool
