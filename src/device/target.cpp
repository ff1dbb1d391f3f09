#include "device/target.h"

#include <algorithm>
#include <array>

namespace rl {
namespace {

constexpr std::array<std::string_view, 6> kTargetNames{"host", "avx2", "avx512", "neon", "scalar", "ptx"};

}  // namespace

std::string_view targetName(Target target) { return kTargetNames.at(size_t(target)); }

Result<Target> targetNamed(std::string_view name) {
  const auto* found = std::ranges::find(kTargetNames, name);
  if (found != kTargetNames.end()) return Target(found - kTargetNames.begin());
  Error error = invalidInput("unknown target '", name, "'; the targets are");
  for (std::string_view known : kTargetNames)
    (error.message += known == kTargetNames[0] ? " " : ", ") += known;
  return error;
}

}  // namespace rl
