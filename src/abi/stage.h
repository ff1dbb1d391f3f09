#pragma once

namespace rl {

enum class Stage {
  Compute,
  RayGeneration,
  Miss,
  ClosestHit,
  AnyHit,
  Intersection,
  Callable,
  Vertex,
  Fragment
};

// Of the stages that a launch can have.
constexpr unsigned kStageCount = unsigned(Stage::Callable) + 1;

constexpr bool isOfRayPipeline(Stage stage) {
  return stage >= Stage::RayGeneration && stage <= Stage::Callable;
}
constexpr bool isGraphics(Stage stage) { return stage == Stage::Vertex || stage == Stage::Fragment; }

// Such a shader runs in the middle of a traversal.
constexpr bool judgesCandidates(Stage stage) {
  return stage == Stage::AnyHit || stage == Stage::Intersection;
}

}  // namespace rl
