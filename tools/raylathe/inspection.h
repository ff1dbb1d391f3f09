// The options of `run` and `exec` that look inside shaders. They reach the device as settings.
#pragma once

#include <optional>

#include "commands.h"
#include "files/temporary_folder.h"

namespace rl::tool {

class Inspection {
 public:
  // Changes the environment, so it must come before a device is opened.
  static Result<Inspection> start(const InspectOptions& options, const std::string& target = "");

  // Whether there is anything to finish.
  bool hasResults() const { return folder_.has_value(); }

  // Prints the profile, and writes its heat map, of which no more than `limit` is kept.
  Status finish(std::optional<Size> limit = std::nullopt) const;

 private:
  std::optional<TemporaryFolder> folder_;
  Path heatMap_;
};

// Whether the settings make it worth compiling GLSL with debug information. Under a debugger the scalar
// target alone does.
bool inspectionWantsLines();

}  // namespace rl::tool
