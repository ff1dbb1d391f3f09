#pragma once

#include <string>

#include "support/result.h"

namespace rl::tool {

// Takes the content of a .ply file, and gives one that Assimp reads rightly. Refuses one that is cut short,
// whose last line Assimp would read again and again.
Result<std::string> preparePly(std::string file);

}  // namespace rl::tool
