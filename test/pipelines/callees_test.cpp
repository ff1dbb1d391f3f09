// Small callees run inlined in their callers. The other tests of pipelines mostly take that way too; these
// mix it with the ordinary one.
#include <deque>

#include "cache/memory_cache.h"
#include "cpu/scheduler/program.h"
#include "pipelines/fixture.h"
#include "runtime/settings.h"

namespace rl::test {
namespace {

RL_PIPELINE_SUITE(Callees);

TEST_P(Callees, OneSiteEntersInlinedNullAndTracingShaders) {
  build({.rayGeneration = {R"(for (uint i = 0; i < 4; ++i) { p.y += 1; TRACE(0, (id + i) % 4, 0); }
                              emit(p.xy);)"},
         .miss = {{"p.x += 1000;"}},
         .hit = {{"p.x += p.y;"},
                 {},
                 {"MISS(0, 0); p.x += gl_HitTEXT;"},
                 {.shader = "RECORD(uint add) void main() { p.x += add; }", .data = {100}}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) { return row(1 + (4 - id % 4) % 4 + 1001 + 100, 4); });
}

TEST_P(Callees, WhatAnInlinedShaderReadOutlastsTheNextTrace) {
  scene_ = {{{slab(1, 2)}}};
  build({.rayGeneration = {"TRACE(0, 0, 0); vec4 first = p; TRACE(0, 1, 0); emit(first.xyz); emit(p.xyz);"},
         .hit = {{"hitAttributeEXT float a; void main() { p.xyz = vec3(gl_HitKindEXT, gl_HitTEXT, a); }", "",
                  "hitAttributeEXT float a; void main() { a = 5; reportIntersectionEXT(1.25, 3); }"},
                 {"hitAttributeEXT float a; void main() { p.xyz = vec3(gl_HitKindEXT, gl_HitTEXT, a); }", "",
                  "hitAttributeEXT float a; void main() { a = 6; reportIntersectionEXT(1.75, 4); }"}}});
  expectAll(row(3, 1.25, 5, 4, 1.75, 6));
}

TEST_P(Callees, AnAnyHitShaderSeesAndChangesWhatAnInlinedShaderLeft) {
  scene_ = {{{wall(1, kNotOpaque)}}};
  build({.rayGeneration = {"for (uint i = 0; i <= id % 3; ++i) TRACE(0, 0, 0); emit(p.xy);"},
         .hit = {{"p.x = 2 * p.y;", "p.y = p.x + 1;"}}});
  expectEach([](int id) { return row((4 << id % 3) - 2, (2 << id % 3) - 1); });
}

TEST_P(Callees, CallerAndCalleeKeepTheirOwnRecordsAndHits) {
  scene_ = {{{wall(1), wall(3)}}};
  declarations_ =
      "#define SHOW emit(mine); emit(gl_HitTEXT); emit(gl_GeometryIndexEXT); emit(gl_RayTminEXT);\n";
  build({.rayGeneration = {"TRACE(0, 0, 0); emit(p.x);"},
         .hit = {{.shader = R"(RECORD(uint mine) void main() {
                                 SHOW
                                 for (uint i = 0; i <= id % 2; ++i)
                                   traceRayEXT(scene, 0, 0xff, 0, 1, 0, vec3(0), 2, up, 100, 0);
                                 SHOW
                               })",
                  .data = {7}},
                 {.shader = "RECORD(uint mine) void main() { if (p.x++ == 0) { SHOW } }", .data = {8}}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) { return row(7, 1, 0, 0, 8, 3, 1, 2, 7, 1, 0, 0, 1 + id % 2); });
}

TEST_P(Callees, EachShaderHasAllThePrivateMemory) {
  size_ = {2, 1, 1};
  build({.rayGeneration = {"float a[150000]; a[id] = 5; MISS(0, 0); emit(p.x + a[id & 1]);"},
         .miss = {{"float a[150000]; a[id] = 7; p.x = a[id * id];"}}});
  expectAll(row(12));
}

// The number of inlined callees in a ray generation shader that has these miss shaders.
size_t shortcutsWith(const std::vector<std::string>& missShaders, CacheUse* use = nullptr) {
  const std::string prelude = "layout(binding = 0) uniform accelerationStructureEXT scene;";
  const std::string trace = "traceRayEXT(scene, 0, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0);";
  std::deque modules{
      compileGlsl(prelude + "layout(location = 0) rayPayloadEXT uint p; void main() {" + trace + "}",
                  Stage::RayGeneration)};
  for (const std::string& body : missShaders)
    modules.push_back(compileGlsl(prelude + "layout(location = 0) rayPayloadInEXT uint p; void main() {" +
                                      (body == "trace" ? trace : body) + "}",
                                  Stage::Miss));
  std::vector<ShaderSource> shaders;
  std::vector<GroupDescription> groups;
  for (const Spirv& module : modules) {
    groups.push_back({uint32_t(shaders.size())});
    shaders.push_back({module});
  }
  const auto device = valueOf(openDevice({Target::Scalar, 1}));
  const auto compiled = valueOf(compileGroups(*device, {.words = 2, .bindings = {{}}}, shaders, groups, use));
  return static_cast<const cpu::Shader&>(*compiled.front().main).layout.shortcuts.size();
}

TEST(InlinedCallees, AreTheSmallOnesThatNeverStop) {
  std::string large;
  for (int i = 0; i < 400; ++i) large += "p = (p ^ p >> 3) * 77;";
  EXPECT_EQ(shortcutsWith({"p = 1;", "trace", large, "p = subgroupAdd(p);", "p = 2;"}), 2);
}

TEST(InlinedCallees, ComeFromAPipelineCacheAlone) {
  cache::MemoryCache cache;
  CacheUse filling{&cache}, reading{&cache, /*mayCompile=*/false};
  EXPECT_EQ(shortcutsWith({"p = 1;", "trace"}, &filling), 1);
  EXPECT_EQ(shortcutsWith({"p = 1;", "trace"}, &reading), 1);
  EXPECT_FALSE(reading.wasRefused);
}

TEST(InlinedCallees, AreLeftOutWhereTheyAreMany) {
  EXPECT_EQ(shortcutsWith(std::vector<std::string>(9, "p = 1;")), 0);
}

}  // namespace
}  // namespace rl::test
