#pragma once

#include <string>
#include <vector>

#include "commands.h"

namespace rl::tool {

// The shaders and then, nearest first, each file that they may include, whether or not it exists.
std::vector<std::string> sourceFilesOf(const std::vector<std::string>& shaders, const SourceOptions& options);

// The same, with the shaders of hit groups.
std::vector<std::string> sourceFilesOf(const RunOptions& options);

}  // namespace rl::tool
