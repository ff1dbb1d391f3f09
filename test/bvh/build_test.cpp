// Building and updating.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>

#include "bvh/hard_cases.h"
#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Name> everythingOn(const BuiltScene& scene, const abi::Ray& ray) {
  return namesOf(traceOne(scene, {ray, abi::kRayNoOpaque}).candidates);
}

TEST(Build, SkipsInactivePrimitivesAndKeepsIndices) {
  Part triangles, boxes;
  for (uint32_t i = 0; i < 6; ++i) {
    float z = 1 + float(i);
    triangles.addTriangle({-1, -1, z}, {0, 1, z}, {1, -1, z});
    boxes.boxes.push_back({{{i % 2 ? -1 : NAN, -1, z}, {1, 1, z}}});
    if (i % 2 == 0) triangles.vertices[3 * i + i / 2][0] = NAN;
  }
  BuiltScene scene({{{triangles}, {boxes}}, {{kNoMesh}, {0}, {kNoMesh}, {1}}});
  EXPECT_THAT(everythingOn(scene, rayAlongZ()), ElementsAre(Name{1, 0, 1}, Name{1, 0, 3}, Name{1, 0, 5},
                                                            Name{3, 0, 1}, Name{3, 0, 3}, Name{3, 0, 5}));
}

TEST(Build, AcceptsEmptyLevels) {
  Mesh inactive{boxBetween({NAN, 0, 0}, {1, 1, 1})};
  BuiltScene scene({{{}, {Part{}}, inactive, {Part{}, wallAt(1)}}, {{0}, {1}, {2}, {3}, {0}}});
  EXPECT_THAT(everythingOn(scene, rayAlongZ()), ElementsAre(Name{3, 1, 0}));
  for (const std::vector<Placement>& instances : {std::vector<Placement>{}, {{kNoMesh}}, {{0}}, {{0}, {0}}})
    EXPECT_EQ(traceOne(BuiltScene({{{}}, instances}), {rayAlongZ()}), Outcome{});
}

TEST(Build, HidesInstancesThatHaveNoInverse) {
  BuiltScene scene({{{wallAt(1)}}, {{0, {}}, {0, translation(NAN, 0, 0)}, {0}}});
  EXPECT_THAT(everythingOn(scene, rayAlongZ()), ElementsAre(Name{2, 0, 0}));
}

TEST(Build, HidesInstancesOfATopLevel) {
  Scene scene{{{wallAt(1)}}, {{}, {}}};
  BuiltScene inner(scene), outer(scene);
  std::vector<bvh::Instance> instances = outer.instancesOf(scene);
  instances[0].reference = inner.address();
  WorkerPool pool(1);
  outer.top = buildStructure(inputOf(instances), pool);
  EXPECT_THAT(everythingOn(outer, rayAlongZ()), ElementsAre(Name{1, 0, 0}));
}

TEST(Build, ReachesUnboundedBoxes) {
  Part boxes = SceneGenerator(0).boxes(50);
  boxes.boxes.push_back({{{-INFINITY, -INFINITY, 7}, {INFINITY, INFINITY, 8}}});
  BuiltScene scene({{{boxes}}, {{}, {0, translation(0, 0, 5)}}});
  EXPECT_THAT(everythingOn(scene, rayAlongZ(1e9f)), ElementsAre(Name{0, 0, 50}, Name{1, 0, 50}));
}

void expectAllReachable(const std::vector<float>& sizes, const std::vector<float>& depths) {
  for (const Scene& scene : layersOf(sizes, depths)) {
    BuiltScene built(scene);
    for (const abi::Ray& ray : {rayAlongZ(), rayFrom({0, 0, 2 * depths.back()}, {0, 0, -1})}) {
      std::vector<Name> names = everythingOn(built, ray);
      EXPECT_EQ(names.size(), sizes.size());
      EXPECT_EQ(std::ranges::adjacent_find(names), names.end());
    }
  }
}

TEST(Build, CopesWithCoincidentPrimitives) {
  expectAllReachable(std::vector(100'000, 1.f), std::vector(100'000, 1.f));
}

TEST(Build, CopesWithGeometricProgressions) {
  for (size_t count : {40, 300, 100'000}) {
    expectAllReachable(std::vector(count, 1.f), progression(count, 1e-30, 1e30));
    expectAllReachable(progression(count, 1e-12, 1e12), progression(count, 1e-12, 1e12));
  }
}

TEST(Build, FitsTheReportedSizesAtEveryCount) {
  WorkerPool pool(1);
  for (uint32_t count = 1; count < 200; ++count) {
    SceneGenerator random(count);
    for (const Mesh& mesh : {Mesh{random.looseTriangles(count)}, Mesh{random.boxes(count)}}) {
      bvh::BuildInput input = inputOf(mesh), fewer = input;
      --fewer.geometries[0].count;
      EXPECT_LE(bvh::currentSize(buildStructure(input, pool).data()), bvh::sizesOf(input).storage);
      EXPECT_LE(bvh::sizesOf(fewer).storage, bvh::sizesOf(input).storage);
    }
  }
}

TEST(Build, DependsOnNeitherThreadsNorOldMemoryNorRoundingMode) {
  SceneGenerator random(3);
  Mesh triangles{random.sheet(170), random.looseTriangles(20'000)}, boxes{random.boxes(40'000)};
  Scene scene{{random.mesh()}, std::vector<Placement>(40'000)};
  for (Placement& instance : scene.instances) instance.transform = random.transform();
  BuiltScene built(Scene{scene.meshes});
  std::vector<bvh::Instance> instances = built.instancesOf(scene);
  WorkerPool one(1), many(5);
  for (const bvh::BuildInput& input :
       {inputOf(triangles), inputOf(boxes), inputOf(instances), inputOf(scene.meshes[0])}) {
    GuardedMemory expected = buildStructure(input, one, 0);
    std::fesetround(FE_UPWARD);
    GuardedMemory actual = buildStructure(input, many, 0xff);
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(areIdentical(actual, expected));
  }
}

TEST(Build, FindsEveryTriangleOfALargeMesh) {
  constexpr uint32_t kSide = 200;
  BuiltScene scene({{{gridOf(
      kSide, [](float column, float row) { return Point{column, row, 2 + std::sin(column * row)}; })}}});
  std::vector<Query> queries;
  for (uint32_t row = 0; row < kSide; ++row)
    for (uint32_t column = 0; column < kSide; ++column)
      for (float side : {0.25f, 0.75f})
        queries.push_back({rayAlongZ(float(column + 1) - side, float(row) + side)});
  uint32_t primitive = 0;
  for (const Outcome& outcome : trace(scene.address(), queries))
    ASSERT_EQ(outcome.committed.value().name.primitive, primitive++);
}

TEST(Build, RefusesWhatItCannotDo) {
  WorkerPool pool(1);
  GuardedMemory storage(4096), scratch(4096);
  auto refusal = [&](const bvh::BuildInput& input, std::span<std::byte> into, std::span<std::byte> spare) {
    Status status = bvh::build(input, into, spare, pool);
    return status ? "" : status.error().message;
  };
  Mesh wall{wallAt(1)}, mixed{wallAt(1), boxBetween({}, {})};
  EXPECT_THAT(refusal(inputOf(wall), storage.bytes().first(256), scratch.bytes()),
              HasSubstr("bytes of storage"));
  EXPECT_THAT(refusal(inputOf(wall), storage.bytes().subspan(64), scratch.bytes()), HasSubstr("not aligned"));
  EXPECT_THAT(refusal(inputOf(wall), storage.bytes(), {}), HasSubstr("bytes of scratch"));
  EXPECT_THAT(refusal(inputOf(mixed), storage.bytes(), scratch.bytes()), HasSubstr("mixes"));
  EXPECT_THAT(refusal({bvh::Level::Bottom, {{bvh::Instances{}}}}, storage.bytes(), scratch.bytes()),
              HasSubstr("holds instances"));
  EXPECT_THAT(refusal({bvh::Level::Bottom, {{bvh::Boxes{}, 1 << 29}}}, storage.bytes(), scratch.bytes()),
              HasSubstr("limit"));
}

TEST(Update, GivesTheResultsOfAFreshBuild) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    SceneGenerator random(seed);
    Scene scene = seed < 30 ? random.scene() : Scene{{{seed % 2 ? wallAt(50) : random.sheet(seed * 2)}}};
    Part& quad = scene.meshes.emplace_back(1)[0];
    quad.addTriangle({0, 0, 0}, {1, 0, 0}, {1, 1, 0});
    quad.addTriangle({1, 1, 0}, {0, 1, 0}, {0, 0, 0});
    scene.instances.push_back({uint32_t(scene.meshes.size() - 1), {}});
    BuiltScene updated(scene, bvh::kBuildAllowUpdate);
    scramble(scene, random);
    scene.instances[0].mesh = scene.instances[0].mesh == kNoMesh ? kNoMesh : 0;
    updated.update(scene);

    std::vector<Query> queries(200);
    for (Query& query : queries) query = {random.ray(), abi::kRayNoOpaque};
    std::vector<Outcome> actual = trace(updated.address(), queries),
                         expected = trace(BuiltScene(scene).address(), queries);
    for (size_t i = 0; i < queries.size(); ++i) {
      std::ranges::sort(actual[i].candidates, {}, &Found::name);
      std::ranges::sort(expected[i].candidates, {}, &Found::name);
      ASSERT_EQ(actual[i].candidates, expected[i].candidates) << "seed " << seed;
    }
  }
}

TEST(Update, IntoACompactCopyLeavesTheSourceAlone) {
  WorkerPool pool(2);
  SceneGenerator random(5);
  Mesh before{random.looseTriangles(5000)}, after{random.looseTriangles(5000)};
  GuardedMemory source = buildStructure(inputOf(before, bvh::kBuildAllowUpdate), pool), inPlace = source;
  GuardedMemory destination(bvh::currentSize(source.data()));
  updateStructure(inputOf(after, bvh::kBuildAllowUpdate), source, destination, pool);
  EXPECT_TRUE(areIdentical(source, inPlace));
  updateStructure(inputOf(after, bvh::kBuildAllowUpdate), inPlace, inPlace, pool);
  EXPECT_TRUE(areIdentical(destination, inPlace));
  EXPECT_FALSE(areIdentical(destination, source));
}

TEST(Update, RefusesOtherCounts) {
  WorkerPool pool(1);
  Mesh two{SceneGenerator(0).looseTriangles(2)}, one{wallAt(1)};
  GuardedMemory structure = buildStructure(inputOf(two, bvh::kBuildAllowUpdate), pool);
  EXPECT_THAT([&] { updateStructure(inputOf(one), structure, structure, pool); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("differ")));
}

}  // namespace
}  // namespace rl::test
