// Cases that packets and pauses could get wrong, held against rays that travel alone.
#include <gtest/gtest.h>

#include "bvh/hard_cases.h"
#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

// Returns the number of hits.
size_t expectAsAlone(const Scene& scene, const std::vector<Query>& queries, const Shader& shader) {
  const BuiltScene built(scene);
  const std::vector<Outcome> alone = trace(built.address(), queries, {.shader = shader, .slots = 1});
  for (size_t slots : {61, 700})
    EXPECT_TRUE(trace(built.address(), queries, {.shader = shader, .slots = slots}) == alone) << slots;
  return std::ranges::count_if(alone, [](const Outcome& outcome) { return outcome.committed.has_value(); });
}

// Cameras whose views span several octants, so that packets lose strays in both levels.
std::vector<Query> cameraQueries(uint32_t seed, uint32_t flags) {
  SceneGenerator random(seed);
  std::vector<Query> queries;
  for (float spread : {0.02f, 0.2f, 1.f}) {
    const Point eye = random.near({}, 2);
    for (int i = 0; i < 250; ++i) {
      const Point target = random.near({}, spread);
      queries.push_back({rayFrom(eye, {target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]}), flags});
    }
  }
  return queries;
}

bool commitSome(size_t query, const Found& candidate, abi::QueryRecord&) {
  return (query + candidate.name.primitive) % 3 == 0;
}

TEST(Company, ChangesNothingForCameras) {
  size_t hits = 0;
  for (uint32_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    for (uint32_t flags : {0u, uint32_t{abi::kRayOpaque}, uint32_t{abi::kRayCullBackFacing}})
      hits += expectAsAlone(SceneGenerator(seed).scene(), cameraQueries(seed, flags), commitSome);
  }
  EXPECT_GT(hits, 10000);
}

// Narrow views of a corner of the bounds, of which some see only sky and some graze the corner.
TEST(Company, ChangesNothingAtTheSkyline) {
  size_t hits = 0, rays = 0;
  for (uint32_t seed = 0; seed < 48; ++seed) {
    SceneGenerator random(seed);
    const float shear = random.between(-2, 2), scale = random.between(-3, -1), shift = seed % 3 * 500;
    Scene scene{{{seed % 4 < 2 ? wallAt(0) : boxBetween({0, -1, -1}, {1, 0, 0})}},
                {{.transform = {scale, shear, 0, shift, 0, 1, 0, 0, 0, 0, 1, 0}}}};
    if (seed % 2) scene.instances.push_back(scene.instances[0]);
    const Point corner{scale - shear + shift, -1, 0};
    std::vector<Query> queries;
    for (float spread : {0.f, 1e-6f, 1e-4f, 1e-2f, 0.3f}) {
      const Point eye = spread == 0 ? Point{corner[0], -1, 7} : random.near(corner, 20);
      const Point middle = random.near(corner, spread);
      for (int i = 0; i < 122; ++i) {
        const Point target = random.near(middle, spread / 8);
        queries.push_back(
            {rayFrom(eye, {target[0] - eye[0], target[1] - eye[1], i == 5 ? NAN : target[2] - eye[2]})});
      }
    }
    SCOPED_TRACE(seed);
    hits += expectAsAlone(scene, queries, [](auto&&...) { return true; });
    rays += queries.size();
  }
  EXPECT_GT(hits, rays / 10);
  EXPECT_LT(hits, rays - rays / 10);
}

TEST(Company, ChangesNoTie) {
  size_t hits = 0;
  for (uint32_t seed = 0; seed < 4; ++seed)
    hits += expectAsAlone(repeatedSheets().scene, cameraQueries(seed, abi::kRayOpaque), ignoreAll);
  EXPECT_GT(hits, 200);
}

TEST(Company, ChangesNothingWhenShadersCommitForbiddenDistances) {
  size_t commits = 0;
  auto misuse = [&](size_t query, const Found& candidate, abi::QueryRecord& record) {
    constexpr float kForbidden[] = {NAN, -NAN, INFINITY, -INFINITY, 3e38f, -1, -0.f};
    if (!commitSome(query, candidate, record)) return false;
    record.potential.t = kForbidden[query % std::size(kForbidden)];
    return ++commits > 0;
  };
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const BuiltScene scene(SceneGenerator(seed).scene());
    // NaN equals nothing, so hits are compared by name.
    auto namesSeen = [&](size_t slots) {
      std::vector<std::vector<Name>> names;
      for (Outcome& outcome :
           trace(scene.address(), cameraQueries(seed, 0), {.shader = misuse, .slots = slots})) {
        if (outcome.committed) outcome.candidates.push_back(*outcome.committed);
        std::ranges::transform(outcome.candidates, std::back_inserter(names.emplace_back()), &Found::name);
      }
      return names;
    };
    EXPECT_EQ(namesSeen(300), namesSeen(1)) << "seed " << seed;
  }
  EXPECT_GT(commits, 1000);
}

}  // namespace
}  // namespace rl::test
