// The GPU's traversal, held against brute force and against the CPU's, whose own suite covers each rule.
#include "cuda_bvh/bench.h"
#include "support/brute_force.h"

namespace rl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

using GpuTraversal = Bench;
RL_ON_HOST_AND_GPU(GpuTraversal);

HardCase randomCase(uint32_t seed) { return {SceneGenerator(seed).scene(), randomQueries(seed, 300)}; }

void expectAgreement(const Query& query, const Outcome& outcome, const std::vector<ReferenceHit>& hits) {
  std::vector<Found> found = outcome.candidates;
  if (outcome.committed) found.push_back(*outcome.committed);
  std::vector<Name> names = namesOf(found), possible;
  EXPECT_EQ(std::ranges::adjacent_find(names), names.end()) << "found twice";
  double reach = !outcome.committed ? INFINITY : query.flags & abi::kRayFirstHit ? -1 : outcome.committed->t;
  for (const ReferenceHit& hit : hits) {
    const Name& name = possible.emplace_back(hit.instance, hit.geometry, hit.primitive);
    if (hit.certain && hit.t < reach - 1e-3) EXPECT_THAT(names, testing::Contains(name));
  }
  for (const Name& name : names) EXPECT_THAT(possible, testing::Contains(name));
}

TEST_P(GpuTraversal, AgreesWithBruteForce) {
  size_t candidates = 0;
  for (uint32_t seed = 100; seed < 130 && !HasFailure(); ++seed) {
    auto [scene, queries] = randomCase(seed);
    std::vector<Outcome> outcomes = probe(build(scene).top.address, queries);
    for (size_t i = 0; i < queries.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      expectAgreement(queries[i], outcomes[i],
                      allHits(scene, queries[i].ray, queries[i].flags, queries[i].mask));
      candidates += outcomes[i].candidates.size();
    }
  }
  EXPECT_GT(candidates, 2000);
}

TEST_P(GpuTraversal, AgreesWithTheCpuOnRandomScenes) {
  for (uint32_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    HardCase test = randomCase(seed);
    expectSameAsCpu(build(test.scene).top.address, test, seed % 3 ? Policy::CommitSome : Policy::Ignore);
  }
}

TEST_P(GpuTraversal, GivesOneOutcomeInEveryForm) {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    auto [scene, queries] = randomCase(seed);
    uint64_t top = build(scene).top.address;
    auto policy = Policy(seed % 4);
    ASSERT_EQ(probe(top, queries, {policy, Form::Calling}), probe(top, queries, {policy, Form::Stopping}))
        << "seed " << seed;
  }
}

TEST_P(GpuTraversal, IsWatertight) {
  for (uint32_t seed = 0; seed < kSeamSeeds + 2; ++seed) {
    if (GetParam() == "host" && seed < kSeamSeeds && seed % 5 != 0) continue;
    auto [scene, queries] = seed < kSeamSeeds ? raysAtSeams(seed)
                            : seed % 2        ? raysExactlyOnSeams()
                                              : raysBetweenSlivers();
    for (Query& query : queries) query.flags = abi::kRayNoOpaque;
    for (const Outcome& outcome : probe(build(scene).top.address, queries, {.capacity = 1}))
      ASSERT_THAT(outcome.candidates, SizeIs(1)) << "seed " << seed;
  }
}

// Half precision is at its worst where a ray grazes the corner of a box.
TEST_P(GpuTraversal, MeetsTheCornersOfBoxesAtAnySlopeAndDistance) {
  SceneGenerator random(7);
  Part boxes;
  for (uint32_t i = 0; i < 64; ++i) {
    Point corner = random.near({}, 100);
    for (float& coordinate : corner) coordinate = std::round(coordinate);
    boxes.boxes.push_back({corner, {corner[0] + 1, corner[1] + 1, corner[2] + 1}});
  }
  std::vector<Query> queries(20'000);
  for (size_t i = 0; i < queries.size(); ++i) {
    Point from, way;
    for (size_t axis = 0; axis < 3; ++axis) {
      // Few enough bits for the ray to pass exactly through the corner.
      way[axis] = std::ldexp(float(random.below(1023)) - 511.5f, -int(random.below(3) * random.below(7)));
      from[axis] = boxes.boxes[i % 64][random.below(2)][axis] - way[axis] * float(1 << i % 5);
    }
    queries[i].ray = rayFrom(from, way);
  }
  std::vector<Outcome> outcomes = probe(build(Scene{{{boxes}}}).top.address, queries, {.capacity = 8});
  for (uint32_t i = 0; i < queries.size(); ++i)
    ASSERT_THAT(namesOf(outcomes[i].candidates), testing::Contains(Name{0, 0, i % 64})) << "query " << i;
}

TEST_P(GpuTraversal, SettlesEqualDistancesAsTheCpuDoes) {
  HardCase test = repeatedSheets();
  expectSameAsCpu(build(test.scene).top.address, test, Policy::CommitAll);
}

TEST_P(GpuTraversal, KeepsToTheIntervalInUnitsOfTheDirection) {
  HardCase test{{{{wallAt(5)}}, {{}, {0, translation(9, 0, 0)}}}};
  for (float length : {0x1p-60f, 1.f, 0x1p60f})
    for (float tMin : {-1.f, 0.f, std::nextafter(5.f, 0.f), 5.f})
      for (float tMax : {5.f, std::nextafter(5.f, 9.f), INFINITY})
        test.queries.push_back({rayFrom({0.1f, 0.2f, 0}, {0, 0, length}, tMin / length, tMax / length)});
  expectSameAsCpu(build(test.scene).top.address, test);
}

TEST_P(GpuTraversal, TreatsBothZerosAlikeInTheFaceOfABox) {
  uint64_t top =
      build(Scene{{{boxBetween({0, -2, 1}, {1, 7, 2})}}, {{}, {0, translation(50, 0, 0)}}}).top.address;
  std::vector<Query> queries;
  for (float x : {0.f, -0.f, 1.f})
    for (float z : {0.f, -1e7f})
      for (float zero : {0.f, -0.f}) queries.push_back({rayFrom({x, 7, z}, {zero, -zero, 1})});
  EXPECT_THAT(probe(top, queries), Each(testing::Field(&Outcome::candidates, SizeIs(1))));
  EXPECT_THAT(probe(top, {{rayAlongZ(1.001f)}}), ElementsAre(Outcome{}));
}

TEST_P(GpuTraversal, StopsAtACommittedBoxOrWhenTold) {
  uint64_t top =
      build(Scene{{{boxBetween({-1, -1, 1}, {1, 1, 4})}, {wallAt(3, 0, 0)}}, {{0}, {1}}}).top.address;
  Found hit = probe(top, {{rayAlongZ()}}, {Policy::CommitAll})[0].committed.value();
  EXPECT_TRUE(hit.procedural);
  EXPECT_EQ(hit.t, kBoxDistance);
  EXPECT_THAT(probe(top, {{rayAlongZ()}})[0].candidates, SizeIs(2));
  EXPECT_THAT(probe(top, {{rayAlongZ()}}, {Policy::Terminate})[0].candidates, SizeIs(1));
  EXPECT_THAT(probe(top, {{rayAlongZ(), abi::kRayFirstHit}}, {Policy::CommitAll})[0].candidates, SizeIs(1));
}

TEST_P(GpuTraversal, DescribesTheCandidatesInstance) {
  Placement placement{.transform = {2, 0, 0, 1, 0, 4, 0, 0, 0, 0, 8, 0}, .customIndex = 77};
  uint64_t top = build(Scene{{{wallAt(1, 0, 0)}}, {{kNoMesh}, placement}}).top.address;
  ASSERT_THAT(namesOf(probe(top, {{rayAlongZ(0.5f, 1)}})[0].candidates), ElementsAre(Name{1, 0, 0}));
  EXPECT_EQ(lastCandidates[0].customIndex, 77);
  EXPECT_THAT(lastCandidates[0].objectRay.origin, ElementsAre(-0.25f, 0.25f, 0));
  EXPECT_THAT(lastCandidates[0].objectRay.direction, ElementsAre(0, 0, 0.125f));
}

TEST_P(GpuTraversal, MissesWithAnInvalidRayOrWithoutATopLevel) {
  for (uint32_t seed = 0; seed < 10; ++seed)
    EXPECT_THAT(probe(build(SceneGenerator(seed).scene()).top.address, invalidQueries()), Each(Outcome{}));
  for (uint64_t structure : {uint64_t{0}, build(Scene{{{wallAt(1)}}}).bottoms[0].address})
    EXPECT_THAT(probe(structure, {{rayAlongZ()}}), ElementsAre(Outcome{}));
}

TEST_P(GpuTraversal, OffersNothingTwiceAmongExtremeNumbers) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    auto [scene, queries] = extremeNumbers(seed);
    for (const Outcome& outcome : probe(build(scene).top.address, queries, {.capacity = 1024})) {
      std::vector<Name> names = namesOf(outcome.candidates);
      ASSERT_EQ(std::ranges::adjacent_find(names), names.end()) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace rl::test
