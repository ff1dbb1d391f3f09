// The shuffling traverser, held against the usual one.
#include <gmock/gmock.h>

#include <set>

#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

bool commitSomeTriangles(size_t query, const Found& candidate, abi::QueryRecord&) {
  return !candidate.procedural && (query + candidate.name.primitive) % 3 == 0;
}

TEST(Shuffle, FindsTheSameNearestHitAndOffersAllThatLieBeforeIt) {
  size_t reordered = 0;
  for (uint32_t seed = 0; seed < 12; ++seed) {
    const BuiltScene scene(SceneGenerator(seed).scene());
    const std::vector<Query> queries = randomQueries(seed, 400);
    const auto usual = trace(scene.address(), queries, {.shader = commitSomeTriangles});
    const auto shuffled =
        trace(scene.address(), queries, {.shader = commitSomeTriangles, .shuffleSeed = seed});
    for (size_t i = 0; i < queries.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", ray " << i);
      const std::optional<Found>& hit = usual[i].committed;
      ASSERT_EQ(shuffled[i].committed.has_value(), hit.has_value());
      if (hit && queries[i].flags & abi::kRayFirstHit) continue;
      ASSERT_EQ(shuffled[i].committed, hit);
      const std::vector<Name> names = namesOf(shuffled[i].candidates);
      for (const Found& candidate : usual[i].candidates)
        if (!hit || (!candidate.procedural && candidate.t < hit->t))
          ASSERT_EQ(std::ranges::count(names, candidate.name), 1);
      reordered += names == namesOf(usual[i].candidates) && shuffled[i].candidates != usual[i].candidates;
    }
  }
  EXPECT_GT(reordered, 50);
}

Scene walls(int count, uint32_t flags) {
  Scene scene{{{}}};
  for (int i = 0; i < count; ++i) scene.meshes[0].push_back(wallAt(float(1 + i), 0, flags));
  return scene;
}

TEST(Shuffle, OffersMoreCandidatesThanASlotHoldsOnceEachAndRepeatably) {
  const BuiltScene scene(walls(100, 0));
  auto offered = [&](std::optional<uint64_t> seed) {
    return trace(scene.address(), {{rayAlongZ()}}, {.shuffleSeed = seed})[0].candidates;
  };
  ASSERT_EQ(offered(std::nullopt).size(), 100);
  EXPECT_THAT(offered(1), testing::UnorderedElementsAreArray(offered(std::nullopt)));
  EXPECT_EQ(offered(1), offered(1));
  EXPECT_NE(offered(1), offered(2));
}

TEST(Shuffle, AnyOpaqueTriangleMayBeTheFirstHitAndACandidateBehindOneMayBeOffered) {
  Scene layers = walls(3, abi::kGeometryOpaque);
  layers.meshes[0].push_back(wallAt(4, 0, 0));
  const BuiltScene scene(layers);
  std::set<float> firstHits;
  std::set<size_t> offers;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const auto outcomes =
        trace(scene.address(), {{rayAlongZ(), abi::kRayFirstHit}, {rayAlongZ()}}, {.shuffleSeed = seed});
    firstHits.insert(outcomes[0].committed->t);
    offers.insert(outcomes[1].candidates.size());
    EXPECT_EQ(outcomes[1].committed->t, 1);
  }
  EXPECT_THAT(firstHits, testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(offers, testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace rl::test
