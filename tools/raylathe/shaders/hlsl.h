#pragma once

#include "commands.h"
#include "files/files.h"

namespace rl::tool {

// Runs `dxc`, whose diagnostics go to standard error, and returns its container.
Result<std::string> compileHlsl(const Path& path, const SourceOptions& macros, const DxilOptions& options);

}  // namespace rl::tool
