// `raylathe exec` with --frames or --capture.
#pragma once

#include <functional>

#include "commands.h"

namespace rl::tool {

// Runs `program` in a child process and takes the frames that it presents. Gives the command's exit status.
Result<int> watchFrames(const ExecOptions& options, const std::function<int()>& program);

}  // namespace rl::tool
