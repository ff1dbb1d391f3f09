// The rules of the Vulkan specification's "Ray Traversal" chapter, as a pipeline sees them.
#include <cmath>

#include "pipelines/fixture.h"
#include "support/brute_force.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using namespace abi;

struct TestRay {
  Ray ray{{0, 0, 0}, 0, {0, 0, 1}, 100};
  uint32_t flags = 0;
  uint32_t mask = 0xff;
};

struct Outcome {
  int anyHits = 0;
  float t = kMissed;
  int instance = 0;
  int kind = 0;

  static constexpr float kMissed = -1, kNoShader = -2;
};

// Boxes have record 1, and report a hit where the ray meets their instance's plane z = 1.
class Traversal : public Pipelines {
 protected:
  Launch& aim(const std::vector<TestRay>& rays, const std::string& verdict = "") {
    size_ = {uint32_t(rays.size()), 1, 1};
    rig_.bindInput(3, rays);
    const char* hit = "p.yzw = vec3(gl_HitTEXT, gl_InstanceID, gl_HitKindEXT);";
    std::string anyHit = "++p.x;" + verdict;
    return build(
        {{R"(struct Ray { vec3 origin; float tMin; vec3 direction; float tMax; uint flags, mask; };
                      layout(binding = 3, scalar) buffer Rays { Ray rays[]; };
                      void main() {
                        Ray r = rays[id];
                        p = vec4(0, -2, 0, 0);
                        traceRayEXT(scene, r.flags, r.mask, 0, 0, 0, r.origin, r.tMin, r.direction, r.tMax, 0);
                        emit(p);
                      })"},
         {{"p.y = -1;"}},
         {{hit, anyHit},
          {hit, anyHit,
           "reportIntersectionEXT((1 - gl_ObjectRayOriginEXT.z) / gl_ObjectRayDirectionEXT.z, 5);"}}});
  }

  void expectOutcomes(const std::vector<Outcome>& outcomes) {
    expectEach([&](int id) {
      return row(outcomes[id].anyHits, outcomes[id].t, outcomes[id].instance, outcomes[id].kind);
    });
  }

  // Each instance gets a lane of its own along x. Returns a ray that meets only this one.
  TestRay addInstance(Placement placement) {
    float x = 1000.f * float(scene_.instances.size());
    placement.transform[3] = x;
    placement.tableOffset = !scene_.meshes[placement.mesh][0].boxes.empty();
    scene_.instances.push_back(placement);
    return {{{x, 0, 0}, 0, {0, 0, 1}, 100}};
  }
};
RL_ON_EACH_TARGET(Traversal);

TEST_P(Traversal, TheRayOverridesTheInstanceWhichOverridesTheGeometrysOpacity) {
  scene_ = {{{wall(1)}, {wall(1, kNotOpaque)}, {slab(0.5, 2)}, {slab(0.5, 2, kNotOpaque)}}, {}};
  std::vector<TestRay> rays;
  std::vector<Outcome> outcomes;
  for (uint32_t mesh = 0; mesh < 4; ++mesh) {
    for (uint32_t instanceFlags : {0u, +kInstanceOpaque, +kInstanceNoOpaque}) {
      TestRay ray = addInstance({.mesh = mesh, .flags = instanceFlags});
      bool opaque = instanceFlags ? instanceFlags == kInstanceOpaque : mesh % 2 == 0;
      auto hit = [&](bool isOpaque) {
        return Outcome{!isOpaque, 1, int(scene_.instances.size() - 1), mesh < 2 ? 254 : 5};
      };
      for (auto [flags, outcome] : {std::pair{0u, hit(opaque)},
                                    {kRayOpaque, hit(true)},
                                    {kRayNoOpaque, hit(false)},
                                    {kRayCullOpaque, opaque ? Outcome{} : hit(false)},
                                    {kRayCullNoOpaque, opaque ? hit(true) : Outcome{}},
                                    {kRaySkipClosestHit, {!opaque, Outcome::kNoShader}}}) {
        rays.push_back({ray.ray, flags});
        outcomes.push_back(outcome);
      }
    }
  }
  aim(rays);
  expectOutcomes(outcomes);
}

TEST_P(Traversal, FacingIsDecidedInObjectSpaceAndThenByTheInstancesFlags) {
  scene_.instances.clear();
  std::vector<TestRay> rays;
  std::vector<Outcome> outcomes;
  for (uint32_t bits = 0; bits < 16; ++bits) {
    bool flips = bits & 1, disablesCulling = bits & 2, mirrors = bits & 4, fromBehind = bits & 8;
    Placement placement{.flags = (flips ? kInstanceFlipFacing : 0u) |
                                 (disablesCulling ? kInstanceCullDisable : 0u)};
    if (mirrors) placement.transform[5] = -1;
    Ray ray = addInstance(placement).ray;
    if (fromBehind) ray.origin[2] = 2, ray.direction[2] = -1;
    bool isBack = fromBehind != flips;
    for (uint32_t flags : {0u, +kRayCullBackFacing, +kRayCullFrontFacing}) {
      bool isCulled = !disablesCulling && flags == (isBack ? kRayCullBackFacing : kRayCullFrontFacing);
      rays.push_back({ray, flags});
      outcomes.push_back(isCulled ? Outcome{} : Outcome{0, 1, int(bits), isBack ? 255 : 254});
    }
  }
  aim(rays);
  expectOutcomes(outcomes);
}

TEST_P(Traversal, AnInstanceIsSkippedIfItsMaskSharesNoBitWithTheRays) {
  scene_.instances.clear();
  for (uint32_t bit = 0; bit < 8; ++bit)
    scene_.instances.push_back({.transform = translation(0, 0, float(bit)), .mask = 1u << bit});
  std::vector<TestRay> rays;
  std::vector<Outcome> outcomes;
  for (uint32_t mask = 0; mask <= 0x100; ++mask) {
    int first = std::countr_zero(mask);
    rays.push_back({.mask = mask});
    outcomes.push_back(first < 8 ? Outcome{0, float(first + 1), first, 254} : Outcome{});
  }
  aim(rays);
  expectOutcomes(outcomes);
}

TEST_P(Traversal, TheRayOrThePipelineSkipsAKindOfGeometry) {
  scene_ = {{{wall(1)}, {slab(0.5, 2)}},
            {{.mesh = 0}, {.mesh = 1, .transform = translation(0, 0, 1), .tableOffset = 1}}};
  const Outcome triangle{0, 1, 0, 254}, box{0, 2, 1, 5};
  Launch& launch = aim(
      {{}, {.flags = kRaySkipTriangles}, {.flags = kRaySkipProcedural}, {{{0, 0, 0}, 1.5, {0, 0, 1}, 9}}});
  expectOutcomes({triangle, box, triangle, box});
  launch.skipFlags = kRaySkipTriangles;
  expectOutcomes({box, box, {}, box});
  launch.skipFlags = kRaySkipProcedural;
  expectOutcomes({triangle, {}, triangle, {}});
}

TEST_P(Traversal, TrianglesNeedAnOpenIntervalAndReportsAClosedOne) {
  scene_ = {{{wall(1)}, {slab(0.5, 2)}}, {}};
  std::vector<TestRay> rays;
  for (uint32_t mesh : {0, 1}) {
    float x = addInstance({.mesh = mesh}).ray.origin[0];
    rays.insert(rays.end(), {{{{x, 0, 0}, 1, {0, 0, 1}, 9}},
                             {{{x, 0, 0}, 0, {0, 0, 1}, 1}},
                             {{{x, 0, 0}, 0.999, {-0.f, -0.f, 1}, 1.001}},
                             {{{x, 0, 0}, 0, {0, 0, 0.125}, INFINITY}},
                             {{{x, 0, 0}, 0, {0, 0, -1}, INFINITY}}});
  }
  aim(rays);
  expectOutcomes({{},
                  {},
                  {0, 1, 0, 254},
                  {0, 8, 0, 254},
                  {},
                  {0, 1, 1, 5},
                  {0, 1, 1, 5},
                  {0, 1, 1, 5},
                  {0, 8, 1, 5},
                  {}});
}

TEST_P(Traversal, ARayThroughASharedEdgeOrVertexIsOfferedOneTriangle) {
  scene_.meshes = {{gridOf(8, [](float x, float y) { return Point{x, y, 1}; })}};
  scene_.meshes[0][0].flags = kNotOpaque;
  std::vector<TestRay> rays;
  for (int y = 1; y < 16; ++y)
    for (int x = 1; x < 16; ++x) rays.push_back({{{float(x) / 2, float(y) / 2, 0}, 0, {0, 0, 1}, 9}});
  aim(rays, "ignoreIntersectionEXT;");
  expectAll(row(1, Outcome::kMissed, 0, 0));
}

TEST_P(Traversal, LongThinTrianglesAreOfferedOnceEach) {
  Part slivers{.flags = kNotOpaque};
  for (int i = 0; i < 200; ++i) {
    auto z = float(1 + i);
    slivers.addTriangle({-50.1, -49.9, z}, {-49.9, -50.1, z}, {50, 50, z + 300});
  }
  scene_.meshes = {{slivers}};
  aim({{{{0, 0, 0}, 0, {0, 0, 1}, 1000}}, {{{-40, -40, 1000}, 0, {0, 0, -1}, 1000}}},
      "ignoreIntersectionEXT;");
  expectAll(row(200, Outcome::kMissed, 0, 0));
}

TEST_P(Traversal, RandomScenesAgreeWithBruteForce) {
  SceneGenerator generator(7);
  scene_ = generator.scene();
  for (Placement& instance : scene_.instances) instance.tableOffset = 0;
  std::vector<TestRay> rays(3000);
  for (TestRay& ray : rays)
    ray = {generator.ray(),
           (generator.rayFlags() & ~(kRayFirstHit | kRaySkipTriangles)) | kRaySkipProcedural};
  aim(rays, "if (gl_PrimitiveID % 2 == 1) ignoreIntersectionEXT;");
  std::vector<Row> emitted = run();
  int compared = 0;
  for (size_t id = 0; id < rays.size(); ++id) {
    std::vector<ReferenceHit> hits = allHits(scene_, rays[id].ray, rays[id].flags);
    std::erase_if(hits, [](const ReferenceHit& hit) { return !hit.opaque && hit.primitive % 2; });
    if (!hits.empty() && !hits[0].certain) continue;
    ASSERT_NEAR(emitted[id][1], hits.empty() ? Outcome::kMissed : hits[0].t, 1e-3) << "ray " << id;
    compared += !hits.empty();
  }
  EXPECT_GT(compared, 100);
}

// The specification leaves the outcome open, so any is right that comes.
TEST_P(Traversal, RaysOfNanAndInfinityEnd) {
  scene_ = {{{SceneGenerator(1).looseTriangles(500), wall(1, kNotOpaque)}, {slab(0.5, 2, kNotOpaque)}},
            {{.mesh = 0}, {.mesh = 1, .tableOffset = 1}}};
  std::vector<TestRay> rays;
  for (float value : {NAN, INFINITY, -INFINITY, 0.f}) {
    for (uint32_t fields = 1; fields < 256; ++fields) {
      auto words = std::bit_cast<std::array<float, 8>>(TestRay{}.ray);
      for (size_t i = 0; i < words.size(); ++i)
        if (fields >> i & 1) words[i] = value;
      rays.push_back({std::bit_cast<Ray>(words)});
    }
  }
  aim(rays);
  for (const Row& emitted : run())
    ASSERT_THAT(emitted, testing::ElementsAre(testing::Le(2), testing::Ne(Outcome::kNoShader), testing::_,
                                              testing::_));
}

TEST_P(Traversal, ANullOrEmptyStructureRunsTheMissShader) {
  scene_.instances.clear();
  build({{R"(traceRayEXT(nothing, 0, 0xff, 0, 0, 0, vec3(0), 0, up, 1 + id, 0);
             traceRayEXT(scene, gl_RayFlagsSkipClosestHitShaderEXT, 0xff, 0, 0, 0, vec3(0), 0, up, 2 + id, 0);)"},
         {{"emit(gl_RayTmaxEXT);"}}});
  expectEach([](int id) { return row(1 + id, 2 + id); });
}

}  // namespace
}  // namespace rl::test
