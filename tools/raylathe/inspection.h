// The options of `run` and `exec` that look inside shaders. They reach the device as settings.
#pragma once

#include <optional>

#include "commands.h"
#include "files/temporary_folder.h"

namespace rl::tool {

// The files that the options ask for.
std::vector<Path> reportPathsOf(const InspectOptions& inspect, const CheckOptions& check);

// The device leaves its files in a temporary folder, so that the command can tell if writing the real ones
// fails.
class Inspection {
 public:
  // Changes the environment, so it must come before a device is opened.
  static Result<Inspection> start(const InspectOptions& options, const CheckOptions& check,
                                  const std::string& target = "");

  // Null if the options ask for no file.
  const TemporaryFolder* folder() const { return folder_ ? &*folder_ : nullptr; }

  // These three come after the device has closed.
  bool hasLogs() const;
  // A file gets no text if there is no log, so that an old one cannot pass for this run's.
  Status saveLogs() const;
  // Prints the profile, and writes its heat map, of which only `part` is kept.
  Status showProfile(std::optional<Region> part = std::nullopt) const;

 private:
  struct Log {
    Path draft, target;
  };

  void addLog(const char* setting, const Path& target);

  std::optional<TemporaryFolder> folder_;
  std::vector<Log> logs_;
  std::optional<Path> heatMap_;
};

// Whether the settings make it worth compiling GLSL with debug information. Under a debugger the scalar
// target alone does.
bool inspectionWantsLines();

}  // namespace rl::tool
