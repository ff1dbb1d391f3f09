// A job file is TOML whose keys are the options of `run`.
#pragma once

#include <string>
#include <vector>

#include "support/result.h"

namespace rl::tool {

// One use of an option.
struct JobSetting {
  std::string key;
  std::string name;  // of an entry in a table, for an option of the form NAME=...
  std::vector<std::string> values;
  uint32_t line = 0;
};

// A list gives its option once, with all its values; a list of lists gives it once for each.
Result<std::vector<JobSetting>> parseJob(std::string_view text);

}  // namespace rl::tool
