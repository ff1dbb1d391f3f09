#include "scene/ply.h"

#include <sstream>
#include <utility>

namespace rl::tool {
namespace {

constexpr const char* kLineEnds = "\r\n";

uint64_t linesIn(std::string_view text) {
  uint64_t lines = 0;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos;
       at = text.find_first_of(kLineEnds, at))
    ++lines;
  return lines;
}

}  // namespace

Result<std::string> preparePly(std::string file) {
  uint64_t elements = 0;
  bool isText = true;
  size_t end = 0;
  for (std::string keyword; keyword != "end_header";) {
    const size_t start = std::exchange(end, std::min(file.find_first_of(kLineEnds, end), file.size()) + 1);
    if (file.find_first_not_of(kLineEnds, end) == file.npos)
      return invalidInput("it has nothing after its header, and may be cut short");
    std::string name;
    uint64_t count = 0;
    keyword.clear();
    std::istringstream(file.substr(start, end - start)) >> keyword >> name >> count;
    if (keyword == "format") isText = name == "ascii";
    if (keyword == "element") elements += count;
  }
  if (!isText) return file;
  if (const uint64_t lines = linesIn(std::string_view(file).substr(end)); lines < elements)
    return invalidInput("it is cut short, with ", lines, " of its ", elements, " elements");
  if (!file.ends_with('\n')) file += '\n';
  return file;
}

}  // namespace rl::tool
