#pragma once

#include <map>

#include "commands.h"
#include "files/files.h"

namespace rl::tool {

// Notices changes to a run's shaders, and to the files that they include.
class Watch {
 public:
  explicit Watch(const RunOptions& options);

  bool hasChanged() const;

  // Returns when an editor seems to have finished saving.
  void waitForChange() const;

 private:
  std::map<Path, std::filesystem::file_time_type> times_;
};

}  // namespace rl::tool
