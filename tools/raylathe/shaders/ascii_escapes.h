// glslang 12 garbles the bytes past ASCII in the strings that it writes: files' names and the formats of
// debugPrintfEXT. So it is given none. Each goes as a control character and one more.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rl::tool {

std::string escapeToAscii(std::string_view text);
std::string unescape(std::string_view text);

// Unescapes each OpString of a valid module.
std::vector<uint32_t> unescapeStrings(std::span<const uint32_t> spirv);

}  // namespace rl::tool
