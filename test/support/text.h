// Ways to put a shader's text together.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

namespace rl::test {

std::string text(const auto&... parts) { return (std::ostringstream() << ... << parts).str(); }

// Replaces every `name`.
inline std::string substitute(std::string whole, std::string_view name, std::string_view value) {
  for (size_t at = whole.find(name); at != std::string::npos; at = whole.find(name, at + value.size()))
    whole.replace(at, name.size(), value);
  return whole;
}

}  // namespace rl::test
