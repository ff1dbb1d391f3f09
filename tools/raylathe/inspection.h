// The options of `run` and `exec` that look inside shaders. They reach the device as settings.
#pragma once

#include <optional>

#include "commands.h"
#include "files/temporary_folder.h"

namespace rl::tool {

// The files that the options ask for.
std::vector<Path> reportPathsOf(const InspectOptions& inspect, const CheckOptions& check);

// The device writes a ray log's files only if it has a log, and an old one must not pass for this run's.
void emptyOldLogs(const InspectOptions& options);

class Inspection {
 public:
  // Changes the environment, so it must come before a device is opened.
  static Result<Inspection> start(const InspectOptions& options, const CheckOptions& check,
                                  const std::string& target = "");

  // Where the device leaves what `finish` needs. Null if there is nothing to finish.
  const TemporaryFolder* folder() const { return folder_ ? &*folder_ : nullptr; }

  // Prints the profile, and writes its heat map, of which only `part` is kept.
  Status finish(std::optional<Region> part = std::nullopt) const;

 private:
  std::optional<TemporaryFolder> folder_;
  Path heatMap_;
};

// Whether the settings make it worth compiling GLSL with debug information. Under a debugger the scalar
// target alone does.
bool inspectionWantsLines();

}  // namespace rl::tool
