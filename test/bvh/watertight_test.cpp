// Rays aimed at the edges and corners that triangles share.
#include <gtest/gtest.h>

#include "bvh/hard_cases.h"
#include "bvh/tracer.h"

namespace rl::test {
namespace {

void expectOneCandidateEach(const Scene& scene, std::vector<Query> queries) {
  BuiltScene built(scene);
  for (const Outcome& outcome : trace(built.address(), queries)) ASSERT_TRUE(outcome.committed);
  for (Query& query : queries) query.flags = abi::kRayNoOpaque;
  for (const Outcome& outcome : trace(built.address(), queries)) ASSERT_EQ(outcome.candidates.size(), 1);
}

TEST(Watertight, NoRayLeavesAClosedMeshOrCrossesItTwice) {
  for (uint32_t seed = 0; seed < kSeamSeeds; ++seed) {
    SCOPED_TRACE(seed);
    auto [scene, queries] = raysAtSeams(seed);
    expectOneCandidateEach(scene, queries);
  }
}

TEST(Watertight, RaysExactlyOnEdgesAndCornersHitOnceFromAnyDistance) {
  auto [scene, queries] = raysExactlyOnSeams();
  expectOneCandidateEach(scene, queries);
}

TEST(Watertight, OffersLongThinTrianglesOnce) {
  auto [scene, queries] = raysBetweenSlivers();
  for (const Outcome& outcome : trace(BuiltScene(scene).address(), queries))
    ASSERT_EQ(outcome.candidates.size(), 1);
}

}  // namespace
}  // namespace rl::test
