// Checking mode in `run` and `exec`.
#pragma once

#include <functional>
#include <span>

#include "commands.h"
#include "raylathe/report.h"

namespace rl::tool {

// Sets the environment, from which the library and the driver take their settings.
Status startChecking(const CheckOptions& options);

// By option or by RAYLATHE_CHECK.
bool isChecking();

// Writes the JSON file, if one is asked for. Fails if there are reports.
Status finishChecking(const CheckOptions& options, std::span<const raylathe::Report> reports);

// Runs `program` in a child process, and collects the reports of every process that it starts. Gives the
// program's exit status, or a failure status in place of success.
Result<int> checkProgram(const CheckOptions& options, const std::function<int()>& program);

}  // namespace rl::tool
