#pragma once

#include "files/picture.h"

namespace rl::tool {

constexpr std::string_view kExrMagic = "\x76\x2f\x31\x01";

// Gives four floats for each texel of the first part. A file has R, G and B, or a single channel.
Result<Array> decodeExr(const std::string& file);

Result<std::string> encodeExr(const Picture& picture);

}  // namespace rl::tool
