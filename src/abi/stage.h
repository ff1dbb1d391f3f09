#pragma once

namespace rl {

enum class Stage { Compute, RayGeneration, Miss, ClosestHit, AnyHit, Intersection, Callable };

constexpr unsigned kStageCount = unsigned(Stage::Callable) + 1;

// Such a shader runs in the middle of a traversal.
constexpr bool judgesCandidates(Stage stage) {
  return stage == Stage::AnyHit || stage == Stage::Intersection;
}

}  // namespace rl
