// The public stages, and those of the layers below.
#pragma once

#include <algorithm>

#include "abi/stage.h"
#include "raylathe/shader.h"
#include "support/result.h"

namespace raylathe {

struct StagePair {
  Stage outer;
  rl::Stage inner;
};

// A kernel runs as a compute shader.
constexpr StagePair kStagePairs[] = {{Stage::Compute, rl::Stage::Compute},
                                     {Stage::Kernel, rl::Stage::Compute},
                                     {Stage::RayGeneration, rl::Stage::RayGeneration},
                                     {Stage::Miss, rl::Stage::Miss},
                                     {Stage::ClosestHit, rl::Stage::ClosestHit},
                                     {Stage::AnyHit, rl::Stage::AnyHit},
                                     {Stage::Intersection, rl::Stage::Intersection},
                                     {Stage::Callable, rl::Stage::Callable},
                                     {Stage::Vertex, rl::Stage::Vertex},
                                     {Stage::Fragment, rl::Stage::Fragment}};

inline rl::Stage innerStage(Stage stage) {
  return std::ranges::find(kStagePairs, stage, &StagePair::outer)->inner;
}

inline Stage publicStage(rl::Stage stage) {
  return std::ranges::find(kStagePairs, stage, &StagePair::inner)->outer;
}

// `name` is how the caller knows the shader.
inline Status checkStage(const Shader& shader, const std::string& name, Stage expected) {
  if (shader.stage() == expected) return {};
  return rl::invalidInput(name, " is given for the stage ", rl::stageName(innerStage(expected)),
                          ", which is not its own");
}

}  // namespace raylathe
