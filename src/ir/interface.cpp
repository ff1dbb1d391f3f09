#include "ir/interface.h"

#include <algorithm>

namespace rl {
namespace {

constexpr std::array<std::string_view, 9> kStageNames{"compute",     "ray-generation", "miss",
                                                      "closest-hit", "any-hit",        "intersection",
                                                      "callable",    "vertex",         "fragment"};

}  // namespace

std::string_view stageName(Stage stage) { return kStageNames.at(size_t(stage)); }

std::optional<Stage> stageNamed(std::string_view name) {
  const auto* found = std::ranges::find(kStageNames, name);
  if (found == kStageNames.end()) return std::nullopt;
  return Stage(found - kStageNames.begin());
}

}  // namespace rl
