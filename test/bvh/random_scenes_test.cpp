// Traversal of random scenes with random flags, held against brute force.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bvh/tracer.h"
#include "support/brute_force.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

constexpr uint32_t kSeeds = 60;
constexpr size_t kQueries = 300;
constexpr double kTolerance = 1e-3;

Name nameOf(const ReferenceHit& hit) { return {hit.instance, hit.geometry, hit.primitive}; }

// The shader's verdict, and where it finds the surface in a box, depend only on the primitive.
bool isWanted(const Name& name) { return (name.instance + name.geometry + name.primitive) % 3 == 0; }
double distanceTo(const ReferenceHit& hit) { return hit.procedural ? hit.t + 0.01 : hit.t; }

const ReferenceHit* find(const std::vector<ReferenceHit>& hits, const Name& name) {
  auto found = std::ranges::find(hits, name, nameOf);
  return found == hits.end() ? nullptr : &*found;
}

void expectGenuine(const Found& found, const std::vector<ReferenceHit>& hits) {
  const ReferenceHit* hit = find(hits, found.name);
  ASSERT_TRUE(hit) << found;
  EXPECT_EQ(found.procedural, hit->procedural);
  EXPECT_EQ(bool(found.flags & abi::kHitOpaque), hit->opaque);
  if (hit->procedural || !hit->certain) return;
  EXPECT_NEAR(found.t, hit->t, kTolerance);
  EXPECT_NEAR(found.u, hit->u, kTolerance);
  EXPECT_NEAR(found.v, hit->v, kTolerance);
  EXPECT_EQ(bool(found.flags & abi::kHitBackFace), hit->backFace);
}

void expectComplete(const Query& query, const Outcome& outcome, const std::vector<ReferenceHit>& hits) {
  std::vector<Name> offered = namesOf(outcome.candidates);
  EXPECT_EQ(std::ranges::adjacent_find(offered), offered.end()) << "offered twice";
  if (outcome.committed && (query.flags & abi::kRayFirstHit)) return;
  double reach = outcome.committed ? outcome.committed->t : query.ray.tMax;
  for (const ReferenceHit& hit : hits) {
    if (!hit.certain || distanceTo(hit) > reach - kTolerance) continue;
    EXPECT_TRUE(hit.procedural || !hit.opaque) << "passed through " << nameOf(hit);
    EXPECT_FALSE(isWanted(nameOf(hit))) << "lost " << nameOf(hit);
    EXPECT_THAT(offered, testing::Contains(nameOf(hit)));
  }
}

struct Case {
  explicit Case(uint32_t seed)
      : scene(SceneGenerator(seed).scene()), built(scene), queries(randomQueries(seed, kQueries)) {
    for (const Query& query : queries) hits.push_back(allHits(scene, query.ray, query.flags, query.mask));
  }

  std::vector<Outcome> run(cpu::InstructionSet set, size_t slots) const {
    auto shader = [&](size_t query, const Found& candidate, abi::QueryRecord& record) {
      if (!candidate.procedural) EXPECT_LE(candidate.t, record.committed.t);
      const ReferenceHit* hit = find(hits[query], candidate.name);
      if (hit && candidate.procedural) record.potential.t = float(distanceTo(*hit));
      return isWanted(candidate.name) && record.potential.t <= record.committed.t;
    };
    return trace(built.address(), queries, {shader, set, slots});
  }

  Scene scene;
  BuiltScene built;
  std::vector<Query> queries;
  std::vector<std::vector<ReferenceHit>> hits;
};

TEST(RandomScenes, AgreeWithBruteForce) {
  size_t committed = 0, candidates = 0;
  for (uint32_t seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    Case test(seed);
    std::vector<Outcome> outcomes = test.run(availableSets().back(), 200);
    for (size_t i = 0; i < kQueries; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      for (const Found& candidate : outcomes[i].candidates) {
        expectGenuine(candidate, test.hits[i]);
        EXPECT_TRUE(candidate.procedural || !(candidate.flags & abi::kHitOpaque));
      }
      if (outcomes[i].committed) expectGenuine(*outcomes[i].committed, test.hits[i]);
      expectComplete(test.queries[i], outcomes[i], test.hits[i]);
      committed += outcomes[i].committed.has_value();
      candidates += outcomes[i].candidates.size();
    }
  }
  EXPECT_GT(committed, kSeeds * kQueries / 5);
  EXPECT_GT(candidates, kSeeds * kQueries / 5);
}

TEST(RandomScenes, DependOnNeitherInstructionSetNorCompany) {
  for (uint32_t seed = 0; seed < kSeeds / 2; ++seed) {
    Case test(seed);
    std::vector<Outcome> alone = test.run(cpu::InstructionSet::Baseline, 1);
    for (cpu::InstructionSet set : availableSets())
      for (size_t slots : {7, 600}) ASSERT_EQ(test.run(set, slots), alone) << "seed " << seed;
  }
}

TEST(RandomScenes, DescribeTheCandidatesInstance) {
  size_t seen = 0;
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Case test(seed);
    auto inspect = [&](size_t, const Found& candidate, abi::QueryRecord& record) {
      const auto& info = *reinterpret_cast<const abi::InstanceInfo*>(record.potential.instance);
      const Placement& placement = test.scene.instances[candidate.name.instance];
      EXPECT_THAT(info,
                  testing::FieldsAre(testing::_, testing::_, placement.customIndex, placement.tableOffset,
                                     placement.flags, testing::ElementsAreArray(placement.transform)));
      brute_force::ObjectRay expected(record.ray, placement.transform);
      const float *o = record.ray.origin, *d = record.ray.direction;
      for (size_t i = 0; i < 3; ++i) {
        const float* m = info.worldToObject + 4 * i;
        EXPECT_EQ(record.objectRay.origin[i],
                  std::fma(m[0], o[0], std::fma(m[1], o[1], std::fma(m[2], o[2], m[3]))));
        EXPECT_EQ(record.objectRay.direction[i], std::fma(m[0], d[0], std::fma(m[1], d[1], m[2] * d[2])));
        EXPECT_NEAR(record.objectRay.origin[i], expected.origin[i], 1e-5);
        EXPECT_NEAR(record.objectRay.direction[i], expected.direction[i], 1e-5);
      }
      ++seen;
      return false;
    };
    trace(test.built.address(), test.queries, {inspect});
  }
  EXPECT_GT(seen, 500);
}

}  // namespace
}  // namespace rl::test
