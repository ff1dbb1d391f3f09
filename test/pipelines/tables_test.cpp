// Launches, binding tables, shader records, and the faults that lose the device.
#include "pipelines/fixture.h"

namespace rl::test {
namespace {

constexpr const char* kEmitsItsRecord = "RECORD(uint name) void main() { emit(name); }";

std::vector<Record> numberedRecords(uint32_t count, uint32_t first = 0) {
  std::vector<Record> records(count, {kEmitsItsRecord});
  for (uint32_t i = 0; i < count; ++i) records[i].data = {first + i};
  return records;
}

RL_PIPELINE_SUITE(Launches);

TEST_P(Launches, EachInvocationRunsOnceWhateverTheSize) {
  size_ = {1100, 1, 1};
  Launch& launch = build(
      {{"TRACE(0, 0, 0); emit(p.xyz); emit(vec3(gl_LaunchSizeEXT));"}, {}, {{"p.xyz = gl_LaunchIDEXT;"}}});
  for (std::array<uint32_t, 3> size : std::initializer_list<std::array<uint32_t, 3>>{{1, 1, 1},
                                                                                     {7, 1, 1},
                                                                                     {1031, 1, 1},
                                                                                     {1, 19, 1},
                                                                                     {1, 1, 67},
                                                                                     {9, 17, 1},
                                                                                     {13, 11, 7},
                                                                                     {0, 4, 4},
                                                                                     {4, 4, 0}}) {
    launch.size = size;
    auto [width, height, depth] = size;
    expectEach([&](uint32_t id) {
      if (id >= width * height * depth) return row();
      return row(id % width, id / width % height, id / width / height, width, height, depth);
    });
  }
}

TEST_P(Launches, ANullRayGenerationRecordRunsNothing) {
  build({.miss = {{"emit(1);"}}});
  expectAll({});
}

RL_PIPELINE_SUITE(Records);

TEST_P(Records, ATriangleRunsOnlyTheAnyHitShaderOfAProceduralGroup) {
  scene_ = {{{wall(1, kNotOpaque)}}};
  const std::string intersection = "emit(1); reportIntersectionEXT(0.5, 0);";
  build({{"TRACE(0, id % 2, 0);"},
         {{"emit(4);"}},
         {{"emit(3);", "emit(2); ignoreIntersectionEXT;", intersection}, {"emit(3);", "", intersection}}});
  expectEach([](int id) { return id % 2 ? row(3) : row(2, 4); });
}

TEST_P(Records, ABoxMissesWithATriangleGroup) {
  scene_ = {{{slab(1, 2, kNotOpaque)}}};
  build({{"TRACE(0, 0, 0);"}, {{"emit(4);"}}, {{"emit(3);", "emit(2);"}}});
  expectAll(row(4));
}

// A GPU moves invocations between threads for such a pipeline.
TEST_P(Records, ManyLargeHitShadersEachGetTheirOwnRayRecordAndPayload) {
  constexpr uint32_t kShaders = 6, kSteps = 300, kBounces = 3;
  size_ = {2300, 1, 1};
  declarations_ = "#define Payload uint[40]";
  std::string steps;
  for (uint32_t step = 0; step < kSteps; ++step) steps += "x = (x ^ x >> 7) * FACTOR;";
  std::vector<Record> records;
  records.reserve(kShaders);
  for (uint32_t shader = 0; shader < kShaders; ++shader)
    records.push_back(
        {.shader = "RECORD(uint name)\n#define FACTOR " + std::to_string(2 * shader + 3) +
                   "u\nvoid main() { uint x = p[id % 40] + name + uint(gl_WorldRayOriginEXT.x);" + steps +
                   "p[id % 40] = x; }",
         .data = {100 + shader}});
  build({{R"(p[id % 40] = id;
             for (uint i = 0; i <= id % 3; ++i)
               traceRayEXT(scene, 0, 0xff, (p[id % 40] >> 8) % 6, 1, 0, vec3(id % 50, 0, 0), 0, up, 9, 0);
             emit(p[id % 40] >> 8);)"},
         {},
         records});
  expectEach([&](uint32_t id) {
    uint32_t x = id;
    for (uint32_t bounce = 0; bounce <= id % kBounces; ++bounce) {
      uint32_t shader = (x >> 8) % kShaders;
      x += 100 + shader + id % 50;
      for (uint32_t step = 0; step < kSteps; ++step) x = (x ^ x >> 7) * (2 * shader + 3);
    }
    return row(x >> 8);
  });
}

TEST_P(Records, TheHitRecordIsInstanceOffsetPlusGeometryTimesStridePlusRayOffset) {
  scene_ = {{{wall(1), wall(2), wall(3)}},
            {{.tableOffset = 1}, {.transform = translation(0, 0, 3), .tableOffset = 7}}};
  size_ = {6, 4, 3};
  std::vector<Record> records = numberedRecords(20);
  records[0].data.resize(17);  // widens the table's stride
  build({{R"(uvec3 i = gl_LaunchIDEXT;
             traceRayEXT(scene, 0, 0xff, i.z, i.y, 0, vec3(0), i.x + 0.5, up, 100, 0);)"},
         {},
         records});
  expectEach([](int id) {
    int wall = id % 6, stride = id / 6 % 4, offset = id / 24;
    return row((wall < 3 ? 1 : 7) + wall % 3 * stride + offset);
  });
}

TEST_P(Records, OnlyTheLowBitsOfOffsetStrideAndMissIndexCount) {
  scene_.meshes = {{wall(2), wall(1)}};
  build({{R"(traceRayEXT(scene, 0, 0xff, 17, 18, 0xffffffffu, vec3(0), 0, up, 100, 0);
             traceRayEXT(scene, 0, 0xff, 0xfffffff0u + id % 2, 0xfffffff0u, 0, vec3(0), 0, up, 100, 0);
             traceRayEXT(scene, 0, 0xff, 0xffffffffu, 0xffffffffu, 0x10001, vec3(0), 0, -up, 100, 0);)"},
         numberedRecords(2, 100),
         numberedRecords(4)});
  expectEach([](int id) { return row(3, id % 2, 101); });
}

TEST_P(Records, EveryStageReadsItsOwnRecord) {
  scene_ = {{{slab(1, 2, kNotOpaque)}, {wall(3, kNotOpaque)}},
            {{.mesh = 0}, {.mesh = 1, .mask = 2, .tableOffset = 1}}};
  scene_.instances[0].mask = 1;
  const char* anyHit = "RECORD(uint a; uint b) void main() { emit(b); }";
  build({{.shader = R"(layout(location = 1) callableDataEXT uint d;
                       RECORD(uint name)
                       void main() {
                         emit(name);
                         for (uint mask = 0; mask < 3; ++mask) traceRayEXT(scene, 0, mask, 0, 0, 0, vec3(0), 0, up, 9, 0);
                         executeCallableEXT(1, 1);
                         emit(name);
                       })",
          .data = {5}},
         numberedRecords(1, 10),
         {{kEmitsItsRecord,
           anyHit,
           "RECORD(uint a[3]) void main() { emit(a[2]); reportIntersectionEXT(1.5, 0); }",
           {20, 21, 22}},
          {kEmitsItsRecord, anyHit, "", {30, 31}}},
         numberedRecords(2, 40)});
  expectAll(row(5, 10, 22, 21, 20, 31, 30, 41, 5));
}

TEST_P(Records, TwoRecordsOfOneShaderKeepTheirDataAcrossANestedTrace) {
  const char* hit = R"(RECORD(uint before; uint after; uint list[2])
                       void main() {
                         emit(before);
                         if (p.x++ == 0) TRACE(0, 1 - id % 2, 0);
                         emit(before); emit(after); emit(list[id / 2 % 2]);
                       })";
  build({{"p.x = 0; TRACE(0, id % 2, 0);"},
         {},
         {{.shader = hit, .data = {10, 11, 12, 13}}, {.shader = hit, .data = {20, 21, 22, 23}}}})
      .maxRecursionDepth = 2;
  expectEach([](int id) {
    int outer = id % 2 ? 20 : 10, inner = 30 - outer, element = 2 + id / 2 % 2;
    return row(outer, inner, inner, inner + 1, inner + element, outer, outer + 1, outer + element);
  });
}

TEST_P(Records, DataOfAnyTypeIsReadAtItsByteOffset) {
  build({{.shader = R"(layout(shaderRecordEXT, scalar) buffer Record {
                         uint8_t a; uint8_t b; uint16_t c; uint gap[5]; uvec3 straddles; uint pad; uint64_t wide;
                       };
                       void main() {
                         emit(uint(a)); emit(uint(b)); emit(uint(c)); emit(vec3(straddles));
                         emit(uint(wide)); emit(uint(wide >> 32));
                       })",
          .data = {0x01030201, 0, 0, 0, 0, 0, 6, 7, 8, 9, 10, 11}}});
  expectAll(row(1, 2, 0x103, 6, 7, 8, 10, 11));
}

TEST_P(Records, ReadsPastARecordGiveZeroAndNotItsNeighbour) {
  const char* hit = "RECORD(uint words[64]) void main() { emit(words[id]); emit(words[7]); emit(words[8]); }";
  build({{"TRACE(0, 0, 0);"},
         {},
         {{.shader = hit, .data = {1, 2, 3, 4, 5, 6, 7, 8}}, {.shader = hit, .data = {9}}}});
  expectEach([](int id) { return row(id < 8 ? id + 1 : 0, 8, 0); });
}

TEST_P(Records, TheLastRecordMayBeAHandleAlone) {
  build({{"TRACE(0, id % 2, 0);"}, {}, numberedRecords(2, 5)}).hit.size -= 32;
  expectEach([](int id) { return row(id % 2 ? 0 : 5); });
}

TEST_P(Records, AStrideOfZeroGivesEveryIndexTheFirstRecord) {
  scene_.instances[0].tableOffset = 1000;
  Launch& launch = build({{R"(layout(location = 1) callableDataEXT uint d;
                              void main() { TRACE(0, id, 0); MISS(id, 0); executeCallableEXT(~id, 1); })"},
                          numberedRecords(2, 10),
                          numberedRecords(2, 20),
                          numberedRecords(2, 30)});
  launch.miss.stride = launch.hit.stride = launch.callable.stride = 0;
  expectAll(row(20, 10, 30));
}

TEST_P(Records, ANullHandleRunsNoShaderAndATriangleStillCountsAsHit) {
  scene_ = {{{wall(2, kNotOpaque), wall(3)}, {slab(0.5, 1)}}, {{.mesh = 0}, {.mesh = 1}}};
  build({{R"(layout(location = 1) callableDataEXT uint d;
             void main() {
               p = vec4(id, 2, 3, 4); d = 5;
               TRACE(0, 0, 0); MISS(1, 0); executeCallableEXT(0, 1);
               emit(p); emit(d);
               traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), 0, up, 1.5, 0);  // meets only the box
               emit(p);
             })"},
         {{"p = vec4(-1);"}, {}},
         {{}, {"p = vec4(-2);"}},
         {{}}});
  expectEach([](int id) { return row(id, 2, 3, 4, 5, -1, -1, -1, -1); });
}

TEST_P(Records, NeighbouringRaysRunDifferentShadersAmongManyGroups) {
  constexpr uint32_t kShaders = 24, kRecords = 600;
  scene_.instances.clear();
  std::vector<Record> records;
  for (uint32_t i = 0; i < kRecords; ++i) {
    scene_.instances.push_back({.transform = translation(0, 0, float(i)), .tableOffset = i});
    records.push_back({.shader = "RECORD(uint name) void main() { p.xy = vec2(name, " +
                                 std::to_string(i % kShaders) + "); }",
                       .data = {i}});
  }
  size_ = {50, 40, 1};
  build({{"traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), id * 7 % 600 + 0.5, up, 1e9, 0); emit(p.xy);"},
         {},
         records});
  expectEach([](uint32_t id) { return row(id * 7 % kRecords, id * 7 % kRecords % kShaders); });
}

RL_PIPELINE_SUITE(Losses);

MATCHER_P(LosesTheDevice, line, "") {
  if (arg) return false;
  *result_listener << arg.error().message;
  return arg.error().kind == ErrorKind::DeviceLost && arg.error().message == line;
}

// Only invocation 13 does what `fault` asks for.
constexpr const char* kFaultyRayGeneration = R"(
  layout(push_constant) uniform Constants { uint fault; };
  layout(location = 1) callableDataEXT uint d;
  uint index(uint which) { return id == 13 && fault == which ? 1 : 0; }
  void main() { TRACE(0, index(1), 0); MISS(index(2), 0); executeCallableEXT(-index(3), 1); })";

TEST_P(Losses, ARecordOutsideItsTable) {
  Launch& launch =
      build({{kFaultyRayGeneration}, numberedRecords(1, 2), numberedRecords(1, 1), numberedRecords(1, 3)});
  const std::string outside =
      " is outside its table, which has 64 bytes and a stride of 64 (launch ID 13, 0, 0)";
  rig_.push(1);
  EXPECT_THAT(tryRun(), LosesTheDevice("hit record 1" + outside));
  rig_.push(2);
  EXPECT_THAT(tryRun(), LosesTheDevice("miss record 1" + outside));
  rig_.push(3);
  EXPECT_THAT(tryRun(), LosesTheDevice("callable record 4294967295" + outside));
  rig_.push(0);
  expectAll(row(1, 2, 3));

  launch.size = {1, 1, 1};
  launch.miss = {};
  EXPECT_THAT(tryRun(),
              LosesTheDevice("miss record 0 is outside its table, which has 0 bytes and a stride of 0 "
                             "(launch ID 0, 0, 0)"));
}

TEST_P(Losses, AnIndexWhoseByteOffsetOverflows32Bits) {
  size_ = {1, 1, 1};
  build({{"layout(location = 1) callableDataEXT uint d; void main() { executeCallableEXT(65536, 1); }"},
         {},
         {},
         numberedRecords(1)})
      .callable.stride = 65536;
  EXPECT_THAT(tryRun(),
              LosesTheDevice("callable record 65536 is outside its table, which has 64 bytes and a stride of "
                             "65536 (launch ID 0, 0, 0)"));
}

TEST_P(Losses, AnIndexWhoseByteOffsetOverflows64BitsOrATableTooSmallForAHandle) {
  size_ = {1, 1, 1};
  Launch& launch = build({{"MISS(4, 0);"}, numberedRecords(1)});
  auto expectOutside = [&] {
    Status status = tryRun();
    ASSERT_FALSE(status);
    EXPECT_THAT(status.error().message, testing::StartsWith("miss record 4 is outside its table"));
  };
  launch.miss.stride = 1ull << 62;
  expectOutside();
  // The address of a table of no bytes need not be valid.
  launch.miss = {.address = 64, .size = 0, .stride = 0};
  expectOutside();
}

TEST_P(Losses, ARecordWithoutAValidHandle) {
  size_ = {1, 1, 1};
  Launch& launch = build({{"MISS(0, 0); emit(1);"}, numberedRecords(1), numberedRecords(1)});
  const char* line = "miss record 0 holds no handle of a miss shader of this pipeline (launch ID 0, 0, 0)";
  launch.miss = launch.hit;
  EXPECT_THAT(tryRun(), LosesTheDevice(line));
  launch.miss = launch.rayGeneration;
  EXPECT_THAT(tryRun(), LosesTheDevice(line));
  uint32_t returnSite = GetParam() == Target::Ptx ? 3 : 2;
  for (uint32_t word : {returnSite, 1000u, ~0u}) {
    launch.miss = {rig_.addressOf(rig_.upload(std::vector<uint32_t>(8, word)).data()), 32, 32};
    EXPECT_THAT(tryRun(), LosesTheDevice(line)) << word;
  }
  launch.rayGeneration = launch.hit;
  EXPECT_THAT(
      tryRun(),
      LosesTheDevice("ray-generation record 0 holds no handle of a ray-generation shader of this pipeline"));
}

TEST_P(Losses, RecursionPastTheDeclaredDepth) {
  Launch& launch = build(
      {{"p.x = id == 13 ? 3 : 2; TRACE(0, 0, 0); emit(p.x);"}, {}, {{"if (--p.x > 0) TRACE(0, 0, 0);"}}});
  launch.maxRecursionDepth = 2;
  EXPECT_THAT(
      tryRun(),
      LosesTheDevice("traces nest deeper than the pipeline's recursion depth of 2 (launch ID 13, 0, 0)"));
  launch.maxRecursionDepth = 3;
  expectAll(row(0));
}

TEST_P(Losses, APayloadSmallerThanTheCalleeWrites) {
  size_ = {1, 1, 1};
  declarations_ = "#define Payload uint[17]";
  build({{"layout(location = 1) rayPayloadEXT uint small; void main() { TRACE(0, 0, 1); }"},
         {},
         {{"for (int i = 0; i < 17; ++i) p[i] = ~0u;"}}});
  EXPECT_THAT(tryRun(),
              LosesTheDevice("a shader reaches past the end of its caller's payload (launch ID 0, 0, 0)"));
}

TEST_P(Losses, NoShaderOfAnyStageRunsWithTooSmallAPayload) {
  size_ = {1, 1, 1};
  declarations_ = "#define Payload uint[5]";
  scene_ = {{{wall(1, kNotOpaque)}, {slab(2, 3, kNotOpaque)}}, {{.mesh = 0}, {.mesh = 1, .tableOffset = 1}}};
  const std::string caller = R"(layout(location = 1) rayPayloadEXT uint small;
                                layout(location = 2) callableDataEXT uint d;
                                void main() { MISS(1, 0); )",
                    writes = "emit(1); p[4] = 1;", report = "reportIntersectionEXT(2.5, 0);";
  for (const Tables& tables : std::vector<Tables>{
           {{caller + "MISS(0, 1); }"}, {{writes}, {}}},
           {{caller + "MISS(0, 1); }"}, {{"emit(p[id + 1]);"}, {}}},
           {{caller + "MISS(0, 1); }"}, {{"MISS(1, 0);"}, {}}},
           {{caller + "TRACE(0, 0, 1); }"}, {{}, {}}, {{writes}, {}}},
           {{caller + "TRACE(0, 0, 1); }"}, {{}, {}}, {{.anyHit = writes}, {}}},
           {{caller + "TRACE(0, 0, 1); }"},
            {{}, {}},
            {{.anyHit = "ignoreIntersectionEXT;"}, {.anyHit = writes, .intersection = report}}},
           {{caller + "executeCallableEXT(0, 2); }"}, {{}, {}}, {}, {{writes}}}}) {
    build(tables).maxRecursionDepth = 2;
    EXPECT_THAT(tryRun(),
                LosesTheDevice("a shader reaches past the end of its caller's payload (launch ID 0, 0, 0)"));
  }
}

// DXC does that to every payload.
TEST_P(Losses, NoneForAPayloadThatIsOnlyCopiedInAndOut) {
  declarations_ = "struct Large { uint first; vec4 a, b; };\n#define Payload Large";
  build(
      {{"layout(location = 1) rayPayloadEXT uint small; void main() { small = 4; MISS(0, 1); emit(small); }"},
       {{"Large copy = p; copy.first += 3; p = copy;"}}});
  expectAll(row(7));
}

TEST_P(Losses, NoneForAPayloadThatIsOnlyDeclaredTooLargeOrOverrunsIntoItsPadding) {
  declarations_ = "#define Payload float[20]";
  build({{R"(layout(location = 1) rayPayloadEXT vec3 small;
             void main() {
               float kept = rows[id][0] + 7;
               MISS(0, 1); emit(small); emit(kept);
             })"},
         {{"p[0] = 1; p[1] = 2; p[2] = 3; p[3] = 4;"}}});
  expectAll(row(1, 2, 3, 7));
}

TEST_P(Losses, AFullStack) {
  Launch& launch = build({{R"(layout(location = 1) callableDataEXT vec4 d;
                              void main() { d.x = id == 13 ? 100 : 2; executeCallableEXT(0, 1); emit(d.x); })"},
                          {},
                          {},
                          {{"if (--p.x > 0) executeCallableEXT(0, 0);"}}});
  launch.stackSize = 1024;
  EXPECT_THAT(tryRun(),
              LosesTheDevice("the stack of 1024 bytes is full; set a larger ray-tracing pipeline stack size "
                             "(launch ID 13, 0, 0)"));
  launch.stackSize = 101 * abi::kSlotAlignment;
  expectAll(row(0));
}

}  // namespace
}  // namespace rl::test
