#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/result.h"

namespace rl::tool {

// `pixels` has a byte each of red, green and blue for every pixel, from the top row down.
Result<std::string> encodePng(uint32_t width, uint32_t height, std::span<const uint8_t> pixels);

}  // namespace rl::tool
