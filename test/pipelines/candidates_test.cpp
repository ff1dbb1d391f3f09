// Any-hit and intersection shaders.
#include "pipelines/fixture.h"

namespace rl::test {
namespace {

constexpr const char* kTraces = "p = vec4(0); TRACE(0, 0, 0); emit(p);";
constexpr const char* kMarksMiss = "p.w = -1;";

RL_PIPELINE_SUITE(AnyHit);

TEST_P(AnyHit, APayloadWriteStandsWhateverTheVerdict) {
  const char* anyHit = R"(
    void decide() { if (id % 3 == 0) ignoreIntersectionEXT; if (id % 3 == 1) terminateRayEXT; }
    void main() { p.x = 7; decide(); p.y = 8; })";
  scene_ = {{{wall(1, kNotOpaque)}, {slab(0.5, 2, kNotOpaque)}},
            {{.mesh = 0, .mask = 1}, {.mesh = 1, .mask = 2, .tableOffset = 1}}};
  const char* hit = "p.w = gl_HitTEXT;";
  build({{"p = vec4(0); traceRayEXT(scene, 0, 1 + id % 2, 0, 0, 0, vec3(0), 0, up, 9, 0); emit(p);"},
         {{kMarksMiss}},
         {{hit, anyHit}, {hit, anyHit, "reportIntersectionEXT(1, 0);"}}});
  expectEach([](int id) { return row(7, id % 3 == 2 ? 8 : 0, 0, id % 3 == 0 ? -1 : 1); });
}

TEST_P(AnyHit, TheNearestAcceptedTriangleWinsAndEachNearerOneIsOfferedOnce) {
  scene_.meshes = {{}};
  for (int i = 0; i < 20; ++i) scene_.meshes[0].push_back(wall(float(1 + i * 7 % 20), kNotOpaque));
  build({{"p = vec4(0); traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), 0, up, 99, 0); emit(p.xw);"},
         {{kMarksMiss}},
         {{"p.w = gl_HitTEXT;",
           "if (gl_HitTEXT < id + 0.5) { p.x += 1 << int(round(gl_HitTEXT)); ignoreIntersectionEXT; }"}}});
  expectEach([](int id) { return row((2 << id) - 2, id < 20 ? id + 1 : -1); });
}

TEST_P(AnyHit, EndingTheRayOrStoppingAtTheFirstHitAcceptsThatCandidateAlone) {
  scene_.meshes = {{wall(3, kNotOpaque), wall(1, kNotOpaque), wall(2, kNotOpaque)}};
  build({{R"(p = vec4(0);
             traceRayEXT(scene, id % 2 * gl_RayFlagsTerminateOnFirstHitEXT, 0xff, 0, 0, 0, vec3(0), 0, up, 9, 0);
             emit(p.x); emit(p.y == p.z);)"},
         {},
         {{"p.z = gl_HitTEXT;", "++p.x; p.y = gl_HitTEXT; if (id % 2 == 0) terminateRayEXT;"}}});
  expectAll(row(1, true));
}

RL_PIPELINE_SUITE(Intersection);

constexpr const char* kEmitsHit = R"(
  hitAttributeEXT float attributes[8];
  void main() { emit(gl_HitTEXT); emit(gl_HitKindEXT); emit(attributes[0]); emit(attributes[1 + id % 7]); })";

// Attribute i of a report is 10 * kind + i.
std::string reporting(const std::string& body) {
  return R"(hitAttributeEXT float attributes[8];
            bool report(float t, uint kind) {
              for (uint i = 0; i < 8; ++i) attributes[i] = 10 * kind + i;
              return reportIntersectionEXT(t, kind);
            }
            void main() {)" +
         body + "}";
}

TEST_P(Intersection, EachReportMeetsTheIntervalAsItThenStands) {
  scene_.meshes = {{slab(1, 9)}};
  build({{"traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), 2, up, 8, 0);"},
         {},
         {{kEmitsHit, "",
           reporting(R"(float distances[] = {8.5, 8, 5, 6, 1.5, uintBitsToFloat(0x7fc00000), 2, 3};
                                       for (uint i = 0; i < 8; ++i) { emit(report(distances[i], i)); emit(gl_RayTmaxEXT); })")}}});
  expectEach([](int id) {
    return row(0, 8, 1, 8, 1, 5, 0, 5, 0, 5, 0, 5, 1, 2, 0, 2, /* hit */ 2, 6, 60, 61 + id % 7);
  });
}

TEST_P(Intersection, AnIgnoredReportLeavesTheAcceptedOneAlone) {
  scene_.meshes = {{slab(1, 9, kNotOpaque)}};
  build({{"TRACE(0, 0, 0);"},
         {},
         {{kEmitsHit,
           R"(hitAttributeEXT float attributes[8];
              void main() { emit(gl_RayTmaxEXT); emit(attributes[7]); if (gl_HitKindEXT == 2) ignoreIntersectionEXT; })",
           reporting("emit(report(5, 1)); emit(report(3, 2)); emit(gl_RayTmaxEXT); emit(report(6, 3));")}}});
  expectEach(
      [](int id) { return row(5, 17, true, 3, 27, false, 5, false, /* hit */ 5, 1, 10, 11 + id % 7); });
}

TEST_P(Intersection, NoReportReplacesTheOneAtWhichTheRayEnded) {
  scene_.meshes = {{slab(1, 9, kNotOpaque), slab(1, 9, kNotOpaque)}};
  build({{"traceRayEXT(scene, id % 2 * gl_RayFlagsTerminateOnFirstHitEXT, 0xff, 0, 0, 0, vec3(0), 0, up, 99, "
          "0);"},
         {},
         {{kEmitsHit, "emit(gl_HitKindEXT); if (id % 2 == 0) terminateRayEXT;",
           reporting("report(5, 1); report(3, 2);")}}});
  expectEach([](int id) { return row(1, /* hit */ 5, 1, 10, 11 + id % 7); });
}

TEST_P(Intersection, OpaqueBoxesSkipTheAnyHitShaderAndSilentOnesMiss) {
  scene_.meshes = {{slab(1, 9)}};
  build({{kTraces},
         {{kMarksMiss}},
         {{"p.w = gl_HitTEXT;", "p.x = 1; ignoreIntersectionEXT;",
           "if (id % 2 == 1) reportIntersectionEXT(4, 0);"}}});
  expectEach([](int id) { return row(0, 0, 0, id % 2 ? 4 : -1); });
}

TEST_P(Intersection, TheAnyHitShadersVariablesStartAfreshAtEachReport) {
  scene_.meshes = {{slab(1, 9, kNotOpaque)}};
  build({{kTraces},
         {{kMarksMiss}},
         {{"",
           "uint counts[2] = {1, 2}; void main() { p.x += ++counts[gl_HitKindEXT % 2]; "
           "ignoreIntersectionEXT; }",
           "for (uint i = 0; i < id % 5; ++i) reportIntersectionEXT(4, i);"}}});
  expectEach([](int id) { return row(std::array{0, 2, 5, 7, 10}[id % 5], 0, 0, -1); });
}

// Layer k is at t = k + 1. The boxes all start nearer than that, so they are met in no useful order.
TEST_P(Intersection, TrianglesAndBoxesCompeteOnOneRay) {
  scene_ = {{{wall(1, kNotOpaque)}, {slab(-9, 9, kNotOpaque)}}, {}};
  for (uint32_t k = 0; k < 6; ++k)
    scene_.instances.push_back(
        {.mesh = k % 2, .transform = translation(0, 0, float(k)), .tableOffset = k % 2});
  size_ = {64, 1, 1};
  const char* anyHit = "if ((id >> gl_InstanceID & 1) == 0) ignoreIntersectionEXT;";
  const char* hit =
      "hitAttributeEXT vec2 a; void main() { p = vec4(gl_HitTEXT, gl_InstanceID, gl_HitKindEXT, 256 * a.x); "
      "}";
  build({{kTraces},
         {{kMarksMiss}},
         {{hit, anyHit},
          {hit, anyHit,
           "hitAttributeEXT vec2 a; void main() { a.x = gl_InstanceID; reportIntersectionEXT(gl_InstanceID + "
           "1, 9); }"}}});
  expectEach([](uint32_t id) {
    int k = std::countr_zero(id);
    return id == 0 ? row(0, 0, 0, -1) : k % 2 ? row(k + 1, k, 9, 256 * k) : row(k + 1, k, 254, 1);
  });
}

}  // namespace
}  // namespace rl::test
