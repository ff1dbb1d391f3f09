// The names of the modes of push analysis.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "ir/root_signature.h"

namespace rl {

constexpr std::array<std::string_view, 4> kPushModeNames{"default", "simple", "gather", "none"};

inline std::optional<PushMode> pushModeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kPushModeNames, name);
  if (found == kPushModeNames.end()) return std::nullopt;
  return PushMode(found - kPushModeNames.begin());
}

}  // namespace rl
