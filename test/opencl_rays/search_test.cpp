// Holds the hits of kernels/search.cl on random scenes to a search of every primitive.
#include "opencl_rays/fixture.h"
#include "support/brute_force.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using testing::FloatNear;
using testing::Pointwise;

constexpr uint32_t kNoInstance = ~0u;
constexpr uint32_t kPortals = 3;

struct TimedRay {
  abi::Ray ray;
  uint32_t flags, mask;
  float time;
};

struct Name {
  uint32_t level, procedural, instance, geometry, primitive;
  bool operator==(const Name&) const = default;
};

struct Report {
  uint32_t hasHit;
  Name name;
  uint32_t userId, frontFace;
  float t, u, v;
  Point vertices[3];
  Point toWorld[4];
  Point origin;
  uint32_t forwards, candidateCount;
  Name candidates[8];
};

// A scene as the kernel reaches it.
struct Layer {
  Scene start, end;
  uint32_t level = 1;      // of its hits
  bool isOutside = false;  // its one instance is not really there
  float shift = 0;
};

struct Expected {
  Name name;
  ReferenceHit hit;
  Placement instance;
  std::array<Point, 3> vertices;

  bool isAccepted() const { return !hit.procedural && (hit.opaque || hit.primitive % 2 == 0); }
};

Scene sceneAt(const Layer& layer, float time) {
  Scene scene = layer.start;
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh)
    for (size_t part = 0; part < scene.meshes[mesh].size(); ++part)
      for (auto end = layer.end.meshes[mesh][part].vertices.begin();
           Point& vertex : scene.meshes[mesh][part].vertices) {
        std::ranges::transform(vertex, *end++, vertex.begin(),
                               [&](float a, float b) { return std::lerp(a, b, time); });
      }
  return scene;
}

std::vector<Expected> expectedOf(std::span<const Layer> layers, const TimedRay& timed) {
  std::vector<Expected> all;
  for (const Layer& layer : layers) {
    Scene scene = sceneAt(layer, timed.time);
    abi::Ray ray = timed.ray;
    ray.origin[0] -= layer.shift;
    for (const ReferenceHit& hit : allHits(scene, ray, timed.flags, timed.mask)) {
      const Placement& instance = scene.instances[hit.instance];
      all.push_back({{layer.level, hit.procedural, layer.isOutside ? kNoInstance : hit.instance, hit.geometry,
                      hit.primitive},
                     hit,
                     instance});
      const Part& part = scene.meshes[instance.mesh][hit.geometry];
      for (size_t corner = 0; corner < 3 && !hit.procedural; ++corner)
        all.back().vertices[corner] = part.vertices[part.indices[3 * hit.primitive + corner]];
    }
  }
  return all;
}

void expectDescribes(const Report& report, const Expected& expected) {
  EXPECT_EQ(report.userId,
            expected.name.instance == kNoInstance ? kNoInstance : expected.instance.customIndex);
  for (size_t corner = 0; corner < 3; ++corner)
    EXPECT_THAT(report.vertices[corner], Pointwise(FloatNear(1e-5), expected.vertices[corner]));
  for (size_t i = 0; i < 12; ++i) EXPECT_EQ(report.toWorld[i % 4][i / 4], expected.instance.transform[i]);
  if (!expected.hit.certain) return;
  EXPECT_NEAR(report.t, expected.hit.t, 1e-3);
  EXPECT_NEAR(report.u, expected.hit.u, 1e-3);
  EXPECT_NEAR(report.v, expected.hit.v, 1e-3);
  EXPECT_EQ(report.frontFace, !expected.hit.backFace);
}

void expectFound(const Report& report, const TimedRay& timed, std::vector<Expected> all) {
  EXPECT_THAT(report.origin, testing::ElementsAreArray(timed.ray.origin));
  for (const Name& name : std::span(report.candidates, report.candidateCount)) {
    auto isNamed = [&](const Expected& each) { return each.name == name && !each.hit.opaque; };
    EXPECT_TRUE(name.procedural || std::ranges::any_of(all, isNamed))
        << "a candidate is opaque or not on the ray";
  }
  std::erase_if(all, [](const Expected& each) { return !each.isAccepted(); });
  for (const Expected& each : all) {
    if (!each.hit.certain) continue;
    ASSERT_TRUE(report.hasHit);
    if (!(timed.flags & abi::kRayFirstHit)) EXPECT_LE(report.t, each.hit.t + 1e-3);
  }
  EXPECT_EQ(report.t < INFINITY, report.hasHit);
  if (!report.hasHit) return;
  // Through several portals, one name may have several hits.
  std::erase_if(all, [&](const Expected& each) { return each.name != report.name; });
  ASSERT_FALSE(all.empty());
  expectDescribes(report,
                  std::ranges::min(all, {}, [&](auto& each) { return std::abs(each.hit.t - report.t); }));
}

// Some parts stand still.
Layer randomLayer(SceneGenerator& random, bool moves) {
  Layer layer{random.scene()};
  layer.end = layer.start;
  for (Mesh& mesh : layer.end.meshes)
    for (Part& part : mesh)
      if (Point way = random.near({}, 0.5f); moves && random.below(4))
        for (Point& vertex : part.vertices)
          vertex = random.near({vertex[0] + way[0], vertex[1] + way[1], vertex[2] + way[2]}, 0.05f);
  return layer;
}

void keepFirstMesh(Layer& layer) {
  layer.start.instances = {Placement{}};
  layer.isOutside = true;
  --layer.level;
}

const opencl::Program& searchWith(const std::vector<std::string>& defines) {
  static std::map<std::vector<std::string>, opencl::Program> programs;
  if (!programs.contains(defines)) programs[defines] = buildProgram("#include \"search.cl\"", defines);
  return programs[defines];
}

class Search : public RayKernel {
 protected:
  void TearDown() override { EXPECT_GT(hits_, 100); }

  uint64_t structureOf(const Layer& layer) {
    BuiltLevels built = build(layer.start, &layer.end);
    EXPECT_NE(built.top >> 32, 0) << "addresses should need all their bits";
    return layer.isOutside ? built.bottoms[0] : built.top;
  }

  // The second layer, if there is one, is what portals lead to.
  void check(const std::vector<std::string>& defines, std::span<const Layer> layers, SceneGenerator& random,
             const std::vector<float>& times) {
    std::vector<TimedRay> rays(200);
    for (TimedRay& timed : rays) {
      timed = {random.ray(), random.below(2) ? random.rayFlags() : 0,
               random.below(8) ? 0xff : random.below(512), times[random.below(times.size())]};
      if (layers.size() == 1) continue;
      timed.mask = 0xff;
      timed.flags &= ~(abi::kRaySkipProcedural | abi::kRayCullOpaque | abi::kRayCullNoOpaque);
    }
    std::vector<Report> reports =
        run<Report>(searchWith(defines),
                    {structureOf(layers[0]), layers.size() > 1 ? structureOf(layers[1]) : 0, upload(rays)},
                    rays.size(), rays.size());
    for (size_t i = 0; i < rays.size() && !HasFailure(); ++i) {
      SCOPED_TRACE(testing::Message() << "ray " << i << " with flags " << rays[i].flags);
      expectFound(reports[i], rays[i], expectedOf(layers, rays[i]));
      if (layers.size() > 1 && !(rays[i].flags & abi::kRayFirstHit)) EXPECT_EQ(reports[i].forwards, kPortals);
      hits_ += reports[i].hasHit;
    }
  }

  void checkScenes(const std::vector<std::string>& defines, bool moves, const std::vector<float>& times) {
    for (uint32_t seed = 1; seed <= 8; ++seed) {
      SCOPED_TRACE(seed);
      SceneGenerator random(seed);
      Layer layer = randomLayer(random, moves);
      if (seed % 3 == 0) keepFirstMesh(layer);
      check(defines, {&layer, 1}, random, times);
    }
  }

  // The outer scene is triangles, and opaque portals that every ray starts in.
  void checkForwarding(const std::vector<std::string>& defines, const std::vector<float>& times) {
    for (uint32_t seed = 1; seed <= 6; ++seed) {
      SCOPED_TRACE(seed);
      SceneGenerator random(seed);
      Part portals{.boxes{kPortals, {Point{-50, -50, -50}, Point{50, 50, 50}}}};
      Scene outer{{{portals}, {random.looseTriangles(40)}}, {{.mesh = 0}, {1, random.transform()}}};
      std::vector<Layer> layers{{outer, outer}};
      Layer inner = randomLayer(random, times.size() > 1);
      inner.level = 3;
      if (seed % 2 == 0) keepFirstMesh(inner);
      for (uint32_t portal = 0; portal < kPortals; ++portal) layers.emplace_back(inner).shift = float(portal);
      check(defines, layers, random, times);
    }
  }

 private:
  uint32_t hits_ = 0;
};

const std::vector<float> kTimes{0, 0.25f, 0.5f, 0.9f, 1};

TEST_P(Search, FindsHitsInAndOutsideInstances) { checkScenes({}, false, {0}); }
TEST_P(Search, SeesTimeZeroWithoutATime) { checkScenes({}, true, {0}); }
TEST_P(Search, FindsMovingTriangles) { checkScenes({"MOTION"}, true, kTimes); }
TEST_P(Search, FindsStillTrianglesAtAnyTime) { checkScenes({"MOTION"}, false, kTimes); }
TEST_P(Search, FindsForwardedHits) { checkForwarding({"FORWARD"}, {0}); }
TEST_P(Search, FindsForwardedMovingHits) { checkForwarding({"FORWARD", "MOTION"}, kTimes); }

using MovingSheet = RayKernel;

// Each ray is aimed at where a shared corner is at its time.
TEST_P(MovingSheet, HasNoGaps) {
  constexpr uint32_t kSide = 8;
  SceneGenerator random(1);
  Layer layer{{{{random.sheet(kSide)}}}};
  layer.end = layer.start;
  for (Point& vertex : layer.end.meshes[0][0].vertices) vertex = random.near(vertex, 0.02f);
  std::vector<TimedRay> rays;
  for (float time : kTimes) {
    Part sheet = sceneAt(layer, time).meshes[0][0];
    for (uint32_t row = 1; row < kSide; ++row) {
      for (uint32_t column = 1; column < kSide; ++column) {
        auto [x, y, z] = sheet.vertices[row * (kSide + 1) + column];
        rays.push_back({{{x, y, z - 3}, 0, {0, 0, 1}, INFINITY}, 0, 0xff, time});
      }
    }
  }
  uint64_t top = build(layer.start, &layer.end).top;
  for (const Report& report :
       run<Report>(searchWith({"MOTION"}), {top, 0, upload(rays)}, rays.size(), rays.size()))
    EXPECT_NEAR(report.t, 3, 1e-4);
}

INSTANTIATE_TEST_SUITE_P(, MovingSheet, testing::ValuesIn(runnableTargets()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Search, testing::ValuesIn(runnableTargets()), testing::PrintToStringParamName());

}  // namespace
}  // namespace rl::test
