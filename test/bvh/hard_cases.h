// Scenes and rays that every builder and traverser must get right.
#pragma once

#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {

struct HardCase {
  Scene scene;
  std::vector<Query> queries;
};

// In these three, every ray crosses exactly one triangle, at or near an edge that it shares.
constexpr uint32_t kSeamSeeds = 48;
HardCase raysAtSeams(uint32_t seed);
HardCase raysExactlyOnSeams();
HardCase raysBetweenSlivers();

// One surface in three geometries of nine instances, so that every hit is a tie.
HardCase repeatedSheets();

// With zeros, denormals, huge numbers, infinities and NaNs here and there.
HardCase extremeNumbers(uint32_t seed);

std::vector<Query> invalidQueries();

// As triangles, boxes and instances, all across the z axis.
std::array<Scene, 3> layersOf(const std::vector<float>& sizes, const std::vector<float>& depths);
std::vector<float> progression(size_t count, double first, double last);

// Moves everything to a new random place, and parts corners that coincided.
void scramble(Scene& scene, SceneGenerator& random);

}  // namespace rl::test
