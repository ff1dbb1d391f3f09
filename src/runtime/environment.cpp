#include "runtime/environment.h"

#include <cstdlib>
#include <filesystem>

namespace rl {

std::string_view setting(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

Result<bool> switchNamed(const char* name) {
  const std::string_view value = setting(name);
  if (!value.empty() && value != "0" && value != "1")
    return invalidInput(name, " must be 0 or 1, not '", value, "'");
  return value == "1";
}

std::string pathNamed(const char* name) {
  std::error_code error;
  return setting(name).empty() ? "" : std::filesystem::absolute(setting(name), error);
}

}  // namespace rl
