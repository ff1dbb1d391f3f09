#include "scene/ply.h"

#include <sstream>

namespace rl::tool {
namespace {

uint64_t linesIn(std::string_view text) {
  uint64_t lines = 0;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos; at = text.find('\n', at))
    ++lines;
  return lines;
}

}  // namespace

Result<std::string> preparePly(std::string file) {
  const size_t end = file.find('\n', file.find("\nend_header") + 1);
  if (file.find("\nend_header") == file.npos || end >= file.size() - 1)
    return invalidInput("it has nothing after its header, and may be cut short");
  std::istringstream header(file.substr(0, end));
  uint64_t elements = 0;
  for (std::string line; std::getline(header, line);) {
    std::string keyword, name;
    uint64_t count = 0;
    std::istringstream(line) >> keyword >> name >> count;
    if (keyword == "format" && name != "ascii") return file;
    if (keyword == "element") elements += count;
  }
  if (const uint64_t lines = linesIn(std::string_view(file).substr(end)); lines < elements)
    return invalidInput("it is cut short, with ", lines, " of its ", elements, " elements");
  if (!file.ends_with('\n')) file += '\n';
  return file;
}

}  // namespace rl::tool
