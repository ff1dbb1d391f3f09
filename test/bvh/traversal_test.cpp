// Single rules of traversal, with expected values from the Vulkan specification.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bvh/hard_cases.h"
#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

bool commitAll(size_t, const Found&, abi::QueryRecord&) { return true; }

std::optional<float> distance(const BuiltScene& scene, const Query& query) {
  std::optional<Found> hit = traceOne(scene, query).committed;
  return hit ? std::optional(hit->t) : std::nullopt;
}

TEST(Traversal, ReportsWeightsOfTheSecondAndThirdVertex) {
  Part part;
  part.addTriangle({0, 0, 2}, {4, 0, 2}, {0, 8, 2});
  EXPECT_EQ(traceOne(BuiltScene({{{part}}}), {rayAlongZ(1, 1)}).committed,
            (Found{{0, 0, 0}, 2, 0.25f, 0.125f, abi::kHitOpaque | abi::kHitBackFace, false}));
}

TEST(Traversal, ExcludesTrianglesAtTheEndsOfTheInterval) {
  BuiltScene scene({{{wallAt(5)}}});
  auto within = [&](float tMin, float tMax) {
    return distance(scene, {rayFrom({0.1f, 0.2f, 0}, {0, 0, 1}, tMin, tMax)});
  };
  EXPECT_EQ(within(5, 9), std::nullopt);
  EXPECT_EQ(within(0, 5), std::nullopt);
  EXPECT_EQ(within(std::nextafter(5.f, 0.f), std::nextafter(5.f, 9.f)), 5);
}

TEST(Traversal, LetsAGeneratedHitEqualTMin) {
  BuiltScene scene({{{boxBetween({-1, -1, 1}, {1, 1, 2})}}});
  auto atStart = [](size_t, const Found&, abi::QueryRecord& record) {
    return record.potential.t = record.ray.tMin, true;
  };
  std::optional<Found> hit = traceOne(scene, {rayFrom({}, {0, 0, 1}, 2, 2)}, atStart).committed;
  ASSERT_TRUE(hit);
  EXPECT_TRUE(hit->procedural);
  EXPECT_EQ(hit->t, 2);
}

TEST(Traversal, MeasuresInUnitsOfTheCallersDirection) {
  BuiltScene scene({{{wallAt(3)}}, {{0, {4, 0, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0}}}});
  for (float length : {0x1p-60f, 0.5f, 3.f, 0x1p60f}) {
    EXPECT_EQ(distance(scene, {rayFrom({}, {0, 0, length})}), 12 / length);
    EXPECT_EQ(distance(scene, {rayFrom({}, {0, 0, -length})}), std::nullopt);
  }
}

TEST(Traversal, DecidesFacingInObjectSpace) {
  for (float mirror : {1, -1}) {
    for (uint32_t flags = 0; flags < 4; ++flags) {
      BuiltScene scene({{{wallAt(1)}}, {{0, {mirror, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, flags}}});
      bool back = flags & abi::kInstanceFlipFacing, culls = !(flags & abi::kInstanceCullDisable);
      EXPECT_EQ(traceOne(scene, {rayAlongZ()}).committed.value().flags & abi::kHitBackFace, back);
      EXPECT_EQ(!distance(scene, {rayAlongZ(), abi::kRayCullBackFacing}), culls && back);
      EXPECT_EQ(!distance(scene, {rayAlongZ(), abi::kRayCullFrontFacing}), culls && !back);
    }
  }
}

TEST(Traversal, SkipsInstancesThatShareNoMaskBit) {
  BuiltScene scene({{{wallAt(0)}},
                    {{0, translation(0, 0, 1), 0, 0},
                     {0, translation(0, 0, 2), 0, 1},
                     {0, translation(0, 0, 3), 0, 0x82}}});
  EXPECT_EQ(distance(scene, {rayAlongZ(), 0, 0xff}), 2);
  EXPECT_EQ(distance(scene, {rayAlongZ(), 0, 0x80}), 3);
  EXPECT_EQ(distance(scene, {rayAlongZ(), 0, 0xff04}), std::nullopt);
}

TEST(Traversal, LetsRayOverrideInstanceOverrideGeometry) {
  auto isOpaque = [](uint32_t geometry, uint32_t instance, uint32_t ray) {
    return traceOne(BuiltScene({{{wallAt(1, 0, geometry)}}, {{.flags = instance}}}), {rayAlongZ(), ray})
        .candidates.empty();
  };
  EXPECT_TRUE(isOpaque(abi::kGeometryOpaque, 0, 0));
  EXPECT_FALSE(isOpaque(0, 0, 0));
  EXPECT_TRUE(isOpaque(0, abi::kInstanceOpaque, 0));
  EXPECT_FALSE(isOpaque(abi::kGeometryOpaque, abi::kInstanceNoOpaque, 0));
  EXPECT_TRUE(isOpaque(0, abi::kInstanceNoOpaque, abi::kRayOpaque));
  EXPECT_FALSE(isOpaque(abi::kGeometryOpaque, abi::kInstanceOpaque, abi::kRayNoOpaque));
}

TEST(Traversal, TreatsBothZerosAlikeInTheFaceOfABox) {
  Part boxes;
  for (float z : {1, 3, 5}) boxes.boxes.push_back({{{0, -2, z}, {1, 7, z + 1}}});
  BuiltScene scene({{{boxes}}, {{}, {0, translation(50, 0, 0)}}});
  for (float x : {0.f, -0.f, 1.f})
    for (float y : {-2, 7})
      for (float z : {0.f, -1e7f})
        for (float zero : {0.f, -0.f})
          EXPECT_THAT(namesOf(traceOne(scene, {rayFrom({x, y, z}, {zero, -zero, 1})}).candidates),
                      ElementsAre(Name{0, 0, 0}, Name{0, 0, 1}, Name{0, 0, 2}));
}

TEST(Traversal, OffersALoneBoxOnlyIfTheRayHitsIt) {
  BuiltScene scene({{{boxBetween({-1, -1, 1}, {1, 1, 2})}}});
  EXPECT_EQ(traceOne(scene, {rayAlongZ()}).candidates.size(), 1);
  EXPECT_THAT(traceOne(scene, {rayAlongZ(1.001f)}).candidates, IsEmpty());
}

TEST(Traversal, OffersNearCandidatesFirst) {
  Part boxes;
  for (uint32_t z = 0; z < 100; ++z) boxes.boxes.push_back({{{-1, -1, float(z)}, {1, 1, float(z) + 0.5f}}});
  BuiltScene scene({{{boxes}}});
  std::vector<Found> forwards = traceOne(scene, {rayFrom({0, 0, -1}, {0, 0, 1})}).candidates;
  std::vector<Found> backwards = traceOne(scene, {rayFrom({0, 0, 101}, {0, 0, -1})}).candidates;
  EXPECT_EQ(forwards.size(), 100);
  EXPECT_TRUE(std::ranges::is_sorted(forwards, {}, &Found::name));
  EXPECT_TRUE(std::ranges::is_sorted(backwards, std::greater(), &Found::name));
}

TEST(Traversal, SettlesEqualDistancesByIndex) {
  auto [repeated, queries] = repeatedSheets();
  BuiltScene scene(repeated);
  size_t hits = 0;
  for (const Outcome& outcome : trace(scene.address(), queries, {commitAll})) {
    if (!outcome.committed) continue;
    ++hits;
    EXPECT_EQ(outcome.committed->name.instance, 0);
    EXPECT_EQ(outcome.committed->name.geometry, 0);
  }
  EXPECT_GT(hits, 200);
}

TEST(Traversal, ObeysAHitThatAShaderWroteItself) {
  BuiltScene scene({{{boxBetween({-1, -1, 1}, {1, 1, 4})}, {wallAt(3)}, {wallAt(5)}}, {{0}, {1}, {2}}});
  for (float t : {2.f, 3.5f}) {
    auto report = [&](size_t, const Found&, abi::QueryRecord& record) {
      if (t >= record.committed.t) return false;
      record.committed = record.potential;
      record.committed.t = t;
      record.state = (record.state & ~abi::kStateStatusMask) | abi::kCommittedProcedural
                                                                   << abi::kStateStatusShift;
      return false;
    };
    Found hit = traceOne(scene, {rayAlongZ()}, report).committed.value();
    EXPECT_EQ(hit.t, std::min(t, 3.f));
    EXPECT_EQ(hit.procedural, t < 3);
  }
}

TEST(Traversal, EndsAFirstHitRayAtItsFirstCommit) {
  BuiltScene scene({{{wallAt(1, 0, 0), wallAt(2, 0, 0), wallAt(3, 0, 0)}}});
  EXPECT_EQ(traceOne(scene, {rayAlongZ(), abi::kRayFirstHit}).candidates.size(), 3);
  Outcome outcome = traceOne(scene, {rayAlongZ(), abi::kRayFirstHit}, commitAll);
  EXPECT_THAT(outcome.candidates, ElementsAre(outcome.committed.value()));
}

TEST(Traversal, MissesWithoutATopLevel) {
  BuiltScene scene({{{wallAt(1)}}});
  for (uint64_t structure : {uint64_t{0}, scene.bottoms[0].address()})
    EXPECT_THAT(trace(structure, {{rayAlongZ()}}), ElementsAre(Outcome{}));
}

TEST(Traversal, MissesWithAnInvalidRay) {
  std::vector<Query> queries = invalidQueries();
  for (uint32_t seed = 0; seed < 20; ++seed) {
    BuiltScene scene(SceneGenerator(seed).scene());
    for (cpu::InstructionSet set : availableSets())
      EXPECT_THAT(trace(scene.address(), queries, {.set = set}), testing::Each(Outcome{}));
  }
}

TEST(Traversal, SurvivesExtremeNumbers) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    auto [scene, queries] = extremeNumbers(seed);
    BuiltScene built(scene);
    std::vector<Outcome> alone =
        trace(built.address(), queries, {ignoreAll, cpu::InstructionSet::Baseline, 1});
    EXPECT_EQ(trace(built.address(), queries), alone) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rl::test
