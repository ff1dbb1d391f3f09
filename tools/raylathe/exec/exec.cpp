#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "checking.h"
#include "child.h"
#include "commands.h"
#include "exec/frames.h"
#include "files/files.h"
#include "inspection.h"

namespace rl::tool {
namespace {

constexpr int kOwnFailure = 125;
constexpr int kCannotRun = 126;
constexpr int kNotFound = 127;

Status selectDriver() {
  std::error_code error;
  std::string manifest = driverManifest();
  if (!std::filesystem::exists(manifest, error))
    return invalidInput("the driver's manifest is missing: ", manifest);
  if (manifest.find(':') != std::string::npos)
    return unsupported("the Vulkan loader cannot take a path with a colon: ", manifest);

  // Loaders before 1.3.207 know only the second name.
  for (const char* name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) setenv(name, manifest.c_str(), 1);
  for (const char* name : {"VK_ADD_DRIVER_FILES", "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE"})
    unsetenv(name);
  return {};
}

int replaceProcess(std::vector<std::string> command) {
  const std::vector<char*> arguments = argumentVector(command);
  execvp(arguments[0], arguments.data());
  int cause = errno;
  report("cannot run " + command[0] + ": " + std::strerror(cause));
  return cause == ENOENT ? kNotFound : kCannotRun;
}

Result<int> runOnDriver(const ExecOptions& options) {
  RL_TRY(selectDriver());
  auto program = [&] { return replaceProcess(options.command); };
  return options.frames || options.capture ? watchFrames(options, program) : program();
}

int exitStatusOf(const Result<int>& status) {
  if (status) return *status;
  report(status.error().message);
  return kOwnFailure;
}

Result<int> runChecked(const ExecOptions& options) {
  RL_TRY(startChecking(options.check));
  if (!isChecking()) return runOnDriver(options);
  return checkProgram(options.check, [&] { return exitStatusOf(runOnDriver(options)); });
}

Result<int> runInspected(const ExecOptions& options) {
  const Inspection inspection = RL_TRY(Inspection::start(options.inspect, options.check));
  if (!inspection.folder()) return runChecked(options);
  const int status = RL_TRY(runToEnd([&] { return exitStatusOf(runChecked(options)); }));
  RL_TRY(inspection.saveLogs());
  RL_TRY(inspection.showProfile());
  return status;
}

}  // namespace

int exec(const ExecOptions& options) { return exitStatusOf(runInspected(options)); }

}  // namespace rl::tool
