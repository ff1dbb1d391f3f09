// Payloads, recursion, callable shaders, and what a shader keeps across a stop.
#include <unistd.h>

#include <fstream>

#include "pipelines/fixture.h"

namespace rl::test {
namespace {

RL_PIPELINE_SUITE(Payloads);

TEST_P(Payloads, OnlyTheFieldsWrittenOfThePayloadPassedChange) {
  build({{R"(layout(location = 1) rayPayloadEXT vec4 q;
             void main() {
               p = vec4(1, 2, 3, 4); q = vec4(5, 6, 7, 8);
               if (id % 2 == 0) TRACE(0, 0, 0); else TRACE(0, 0, 1);
               emit(p); emit(q);
             })"},
         {},
         {{"p.y += 10;"}}});
  expectEach([](int id) { return row(1, id % 2 ? 2 : 12, 3, 4, 5, id % 2 ? 16 : 6, 7, 8); });
}

TEST_P(Payloads, SitesThatShareAContinuationKeepTheirOwn) {
  declarations_ = "#define Payload float[8]";
  build({{R"(layout(location = 1) rayPayloadEXT float small;
             void main() {
               p[7] = 1; small = 2;
               if (id % 2 == 0) MISS(1, 1); else MISS(0, 0);
               emit(p[7]); emit(small);
             })"},
         {{"p[7] += 10;"}, {"p[0] += 20;"}}});
  expectEach([](int id) { return id % 2 ? row(11, 2) : row(1, 22); });
}

TEST_P(Payloads, AHitShadersOwnPayloadIsApartFromItsCallers) {
  build({{"p = vec4(1, 2, 3, id); TRACE(0, 0, 0); emit(p);"},
         {{"p.xz = vec2(-1);"}},
         {{R"(layout(location = 1) rayPayloadEXT vec4 q;
              void main() { q = p + 10; MISS(0, 1); emit(q); p.y = q.y; })"}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) { return row(-1, 12, -1, id + 10, 1, 12, 3, id); });
}

TEST_P(Payloads, WritesBeforeDuringAndAfterAForwardedTraceReachTheCaller) {
  build({{"p = vec4(0, 0, 0, id); TRACE(0, 0, 0); emit(p);"},
         {{"p.y = p.x + 1;"}},
         {{"p.x = 1; MISS(0, 0); p.z = p.y + 1;"}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) { return row(1, 2, 3, id); });
}

TEST_P(Payloads, MembersOfEverySizeAndALargeArraySurvive) {
  declarations_ = R"(struct Mixed { uint8_t a; double b; bool c; float16_t d; uint list[300]; uint64_t e; };
                     #define Payload Mixed)";
  build({{R"(p.a = uint8_t(id); p.b = id; p.c = id % 2 == 0; p.d = float16_t(id); p.e = uint64_t(id) << 32;
             for (uint i = 0; i < 300; ++i) p.list[i] = i;
             TRACE(0, 0, 0);
             emit(uint(p.a)); emit(float(p.b)); emit(p.c); emit(float(p.d)); emit(uint(p.e >> 32));
             emit(p.list[id * 14]); emit(p.list[299]);)"},
         {},
         {{"++p.a; p.b *= 2; p.c = !p.c; p.d += 0.5hf; p.e *= 3; p.list[id * 14] += 1000;"}}});
  expectEach([](int id) { return row(id + 1, 2 * id, id % 2, id + 0.5, 3 * id, 14 * id + 1000, 299); });
}

RL_PIPELINE_SUITE(Frames);

TEST_P(Frames, ALoopKeepsItsCounterAndWhatItLoadedBeforeTheCalleeChangedIt) {
  rig_.bindOutput<uint32_t>(3, size_[0]);
  declarations_ = "layout(binding = 3) buffer Counters { uint counters[]; };";
  build({{R"(for (uint i = 0; i < id % 4; ++i) {
               uint twice = 2 * i, old = counters[id];
               TRACE(0, 0, 0);
               emit(i); emit(twice); emit(old); emit(counters[id]);
             })"},
         {},
         {{"counters[id] += 10;"}}});
  expectEach([](int id) {
    Row expected;
    for (int i = 0; i < id % 4; ++i)
      std::ranges::copy(row(i, 2 * i, 10 * i, 10 * i + 10), std::back_inserter(expected));
    return expected;
  });
}

TEST_P(Frames, ValuesOfEverySizeSurviveATrace) {
  build({{R"(TRACE(0, 0, 0);
             bool a = p.x > 4; uint8_t b = uint8_t(p.y); float16_t c = float16_t(p.z); double d = p.w;
             int16_t e = -int16_t(p.x);
             emit(a); emit(uint(b)); emit(float(c)); emit(float(d / 3)); emit(int(e));
             TRACE(0, 1, 0);
             emit(a); emit(uint(b * uint8_t(p.x))); emit(float(c * float16_t(p.x))); emit(float(d / p.x));
             emit(int(e * int16_t(p.x)));)"},
         {},
         {{"p = vec4(id);"}, {"p = vec4(2);"}}});
  expectEach(
      [](int id) { return row(id > 4, id, id, id / 3., -id, id > 4, 2 * id, 2 * id, id / 2., -2 * id); });
}

TEST_P(Frames, AnElementsAddressKeptAcrossATraceStillAliasesItsArray) {
  build({{R"(TRACE(0, 0, 0);
             uint list[4] = {1, 2, 3, 4}, i = uint(p.x) & 3;
             list[i] = 5;
             TRACE(0, 0, 0);
             list[0] = 6;
             list[i] += 10;
             emit(list[0]); emit(list[1]);)"},
         {},
         {{"p.x = id;"}}});
  expectEach([](int id) { return row(id % 4 == 0 ? 16 : 6, id % 4 == 1 ? 15 : 2); });
}

TEST_P(Frames, TracesNest31DeepAndEachCallerKeepsItsLocalsBuiltInsAndAttributes) {
  size_ = {70, 1, 1};
  scene_ = {{{wall(0)}, {slab(-0.5, 0.5)}}, {}};
  for (uint32_t level = 1; level <= 31; ++level)
    scene_.instances.push_back({.mesh = level % 2,
                                .transform = translation(0, 0, float(level)),
                                .customIndex = 100 + level,
                                .tableOffset = level % 2});
  // Level n is met by a ray from (n, 0, n - 0.75). Odd levels are boxes, which report what a wall would.
  const char* hit = R"(
    hitAttributeEXT vec2 weights;
    layout(location = 1) rayPayloadEXT vec4 q;
    void main() {
      float level = p.x, locals[3] = {level, 2 * level, 3 * level};
      q = vec4(level + 1, p.y, 0, 0);
      if (level < p.y) traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(level + 1, 0, level + 0.25), 0, up, 1, 1);
      bool isIntact = locals[id % 3] == level * (id % 3 + 1) && gl_InstanceCustomIndexEXT == 100 + level &&
                      gl_WorldRayOriginEXT.x == level && abs(gl_HitTEXT - 0.75) < 1e-4 &&
                      gl_ObjectToWorldEXT[3].z == level && abs(weights.y - (level + 1) / 256) < 1e-5 &&
                      gl_HitKindEXT == (uint(level) % 2 == 1 ? uint(level) : gl_HitKindFrontFacingTriangleEXT);
      p.z = q.z + float(isIntact);
    })";
  const char* intersection = R"(
    hitAttributeEXT vec2 weights;
    void main() {
      weights = vec2(0, gl_WorldRayOriginEXT.x + 1) / 256;
      reportIntersectionEXT(-gl_ObjectRayOriginEXT.z, uint(gl_WorldRayOriginEXT.x));
    })";
  build({{"p = vec4(1, 1 + id * 7 % 31, 0, 0); traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(1, 0, 0.25), 0, up, "
          "1, 0); emit(p.z);"},
         {},
         {{hit}, {hit, "", intersection}}})
      .maxRecursionDepth = 31;
  expectEach([](int id) { return row(1 + id * 7 % 31); });
}

int64_t residentBytes() {
  int64_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * getpagesize();
}

TEST_P(Frames, AStackCostsMemoryOnlyAsDeepAsItIsUsed) {
  if (GetParam() == Target::Ptx) GTEST_SKIP() << "a GPU's memory is not paged";
  constexpr int64_t kInvocations = 64, kFrame = 32 << 10;
  size_ = {kInvocations, 1, 1};
  build({{"layout(push_constant) uniform Constants { uint depth; };"
          "void main() { p.x = depth; MISS(0, 0); emit(p.y); }"},
         {{R"(float kept[8192];
              for (int i = 0; i < 8192; ++i) kept[i] = i;
              if (--p.x > 0) MISS(0, 0);
              p.y += kept[id];)"}}})
      .maxRecursionDepth = 31;
  const int64_t before = residentBytes();
  rig_.push(1);
  expectEach([](int id) { return row(id); });
  EXPECT_LT(residentBytes() - before, 8 * kInvocations * kFrame);
  rig_.push(31);
  expectEach([](int id) { return row(31 * id); });
}

TEST_P(Frames, AMissShaderRecursesTwiceAtEachLevel) {
  build({{"p.x = id % 9; MISS(0, 0); emit(p.y);"}, {{R"(layout(location = 1) rayPayloadEXT vec4 q;
              void main() {
                p.y = p.x;
                if (p.x < 2) return;
                q.x = p.x - 1; MISS(0, 1);
                float first = q.y;
                q.x = p.x - 2; MISS(0, 1);
                p.y = first + q.y;
              })"}}})
      .maxRecursionDepth = 8;
  expectEach([](int id) { return row(std::array{0, 1, 1, 2, 3, 5, 8, 13, 21}[id % 9]); });
}

RL_PIPELINE_SUITE(Callables);

TEST_P(Callables, NestTwoDeepInTheDefaultStackFromEveryStageThatMayCall) {
  const std::string calls =
      "layout(location = 1) callableDataEXT vec4 d;"
      "void call(float x) { d = vec4(x, 0, 0, 9); executeCallableEXT(id % 2, 1); emit(d); }";
  build({{calls + "void main() { call(1); TRACE(0, 0, 0); MISS(0, 0); }"},
         {{calls + "void main() { call(3); }"}},
         {{calls + "void main() { call(2); }"}},
         {{"p.y = 10 * p.x;"}, {R"(layout(location = 1) callableDataEXT vec4 d;
              void main() { d.x = p.x + 1; executeCallableEXT(0, 1); executeCallableEXT(0, 0); p.z = d.y; })"}}});
  expectEach([](int id) {
    int nested = id % 2;
    return row(1, 10, 20 * nested, 9, 2, 20, 30 * nested, 9, 3, 30, 40 * nested, 9);
  });
}

TEST_P(Callables, NeedNoRecursionDepth) {
  build(
      {{"layout(location = 1) callableDataEXT vec4 d; void main() { executeCallableEXT(0, 1); emit(d.x); }"},
       {},
       {},
       {{"p.x = id;"}}})
      .maxRecursionDepth = 0;
  expectEach([](int id) { return row(id); });
}

RL_PIPELINE_SUITE(NvidiaAliases);

TEST_P(NvidiaAliases, ActAsTheirKhronosForms) {
  declarations_ = R"(#extension GL_NV_ray_tracing : require
                     #define gl_LaunchIDEXT gl_LaunchIDNV
                     #define gl_LaunchSizeEXT gl_LaunchSizeNV
                     #define accelerationStructureEXT accelerationStructureNV
                     #define rayPayloadEXT rayPayloadNV
                     #define rayPayloadInEXT rayPayloadInNV
                     #define callableDataInEXT callableDataInNV)";
  scene_.meshes = {{slab(1, 9, kNotOpaque)}};
  build(
      {{R"(layout(location = 3) rayPayloadNV vec4 q;
             layout(location = 3) callableDataNV vec4 d;
             void main() {
               p.x = -1;
               traceNV(scene, 0, 0xff, 0, 0, 0, vec3(0), 0, up, 100, 3);
               d = q;
               executeCallableNV(0, 3);
               emit(p.x); emit(d.xyz);
             })"},
       {},
       {{"p.xy = vec2(gl_HitTNV, gl_HitKindNV);",
         "if (gl_HitKindNV == 1) ignoreIntersectionNV(); if (gl_HitKindNV == 2) terminateRayNV(); emit(-1);",
         "for (uint kind = 1; kind < 4; ++kind) reportIntersectionNV(8 - kind, kind);"}},
       {{"p.z = gl_LaunchIDNV.x;"}}});
  expectEach([](int id) { return row(-1, 6, 2, id); });
}

}  // namespace
}  // namespace rl::test
