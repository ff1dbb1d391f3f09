#pragma once

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <cstdint>
#include <span>

namespace rl::spirv {

// Far quicker than reading the module. Other words may look like the decoration by chance.
inline bool mayReadRayFlags(std::span<const uint32_t> words) {
  constexpr uint32_t kDecoration[] = {uint32_t(spv::Decoration::BuiltIn),
                                      uint32_t(spv::BuiltIn::IncomingRayFlagsKHR)};
  return !std::ranges::search(words, kDecoration).empty();
}

}  // namespace rl::spirv
