#pragma once

#include <variant>

#include "commands.h"

namespace rl::tool {

enum ExitStatus { kSuccess, kFailure, kBadUsage };

// What to do, or how to end: then the help or the mistake has been printed.
using Command = std::variant<ExitStatus, RunOptions, CompileOptions, DiffOptions, InfoOptions, ExecOptions>;

// Takes in the job file too.
Command parseCommandLine(int argc, char** argv);

}  // namespace rl::tool
