// debugPrintfEXT, the ray log's limits, and shaders that are compiled for a debugger.
#include <algorithm>
#include <mutex>

#include "debug/session.h"
#include "pipelines/fixture.h"
#include "runtime/settings.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kPrinting = "#extension GL_EXT_debug_printf : require\n";

struct Printing : Pipelines {
  Printing() {
    declarations_ = kPrinting;
    rig_.device().debugging->setListener([this](debug::Severity severity, const std::string& text) {
      std::scoped_lock lock(mutex);
      EXPECT_EQ(severity, debug::Severity::Info);
      lines.push_back(text);
    });
  }

  std::mutex mutex;
  std::vector<std::string> lines;
};
RL_ON_EACH_TARGET(Printing);

TEST_P(Printing, EachStageOfAPipelinePrintsInTurn) {
  scene_ = {{{slab(1, 2, kNotOpaque)}}};
  build({{R"(TRACE(0, 0, 0); if (id == 5) debugPrintfEXT("back in %v3u", gl_LaunchIDEXT);)"},
         {{R"(if (id == 5) debugPrintfEXT("miss");)"}},
         {{R"(layout(location = 1) callableDataEXT vec4 data;
              void main() { if (id == 5) debugPrintfEXT("closest"); executeCallableEXT(0, 1); MISS(0, 0); })",
           R"(if (id == 5) debugPrintfEXT("any at %.1f", gl_HitTEXT);)",
           R"(if (id == 5) debugPrintfEXT("box"); reportIntersectionEXT(1.5, 0);)"}},
         {{R"(if (id == 5) debugPrintfEXT("called");)"}}})
      .maxRecursionDepth = 2;
  run();
  EXPECT_THAT(lines, ElementsAre("box", "any at 1.5", "closest", "called", "miss", "back in 5, 0, 0"));
}

TEST_P(Printing, NumbersOfEveryWidth) {
  rig_.dispatch(std::string(kPrinting) + R"(
    layout(local_size_x = 3) in;
    void main() {
      int one = int(gl_LocalInvocationIndex);
      if (one != 1) return;
      debugPrintfEXT("%d %5i|%-4u|%x %#o %u 100%%", -one, 42, 7, 255, 8, one == 1);
      debugPrintfEXT("%f %.2e %g %1.1v4f", 0.5 * one, 12345.0, 1e-7, vec4(1, 2, 3, -4));
      uint64_t big = 0x2000000000000000ul + one;
      debugPrintfEXT("%lu %lx %ul %ld %v2lu %ulps", big, big, big, -int64_t(big), u64vec2(big, 1), 3);
      debugPrintfEXT("%d %u %f %.12f", int16_t(-one), uint8_t(200), float16_t(0.25), 1.0lf / 3, 9);
      debugPrintfEXT("%s %c", "50%d", 64 + one);
    })");
  EXPECT_THAT(lines, ElementsAre("-1    42|7   |ff 010 1 100%", "0.500000 1.23e+04 1e-07 1.0, 2.0, 3.0, -4.0",
                                 "2305843009213693953 2000000000000001 2000000000000001 -2305843009213693953 "
                                 "2305843009213693953, 1 3lps",
                                 "-1 200 0.250000 0.333333333333", "50%d A"));
}

TEST_P(Printing, ABadFormatPrintsWhatItCanAndAWarning) {
  const struct {
    std::string format, arguments, printed, warning;
  } cases[] = {{"%s %d", ", 1, 2", "1 2", "%s needs a string literal"},
               {"%n %d", ", 1", "%n 1", "%n is not a conversion"},
               {"%99999d", ", 1", "%99999d", "%99999d is not a conversion"},
               {"50%", "", "50%", "% is not a conversion"},
               {"%d %d", ", 1", "1 %d", "%d has no argument"},
               {"%x", ", 1.5", "1.500000", "%x needs an integer"},
               {"%.2f %f", ", -1, ~0u", "-1 4294967295", "%.2f needs a float"},
               {"%.1v3f", ", vec2(1, 2)", "1.0, 2.0", "%.1v3f does not fit an argument of length 2"},
               {"%d", ", ivec2(1, 2)", "1, 2", "%d does not fit an argument of length 2"},
               {"%f %d", ", mat2(1), 3", "%f 3", "%f needs a number or a vector"}};
  std::string calls;
  std::vector<std::string> expected;
  for (const auto& [format, arguments, printed, warning] : cases) {
    calls.append("debugPrintfEXT(\"").append(format).append("\"").append(arguments).append(");\n");
    expected.emplace_back(printed)
        .append(" [raylathe: warning: in \"")
        .append(format)
        .append("\", ")
        .append(warning) += ']';
  }
  rig_.dispatch(std::string(kPrinting) + "void main() {" + calls + "}");
  EXPECT_EQ(lines, expected);
}

struct Logging : Pipelines {
  Logging() : Pipelines(valueOf(openDevice({.debugging = {.inspect = {.pixel = {{1, 0, 0}}}}}))) {}
};

TEST_F(Logging, EndsWhereCallsNestTooDeep) {
  build({{"layout(location = 1) callableDataEXT vec4 d; void main() { d.x = 4000; executeCallableEXT(0, 1); "
          "emit(d.x); }"},
         {},
         {},
         {{"if (--p.x > 0) executeCallableEXT(0, 0);"}}})
      .stackSize = 4001 * abi::kSlotAlignment;
  testing::internal::CaptureStderr();
  expectAll(row(0));
  const std::string said = testing::internal::GetCapturedStderr();
  // Two headings, three lines for each of 100 calls, two for the last, and the note.
  EXPECT_EQ(std::ranges::count(said, '\n'), 2 + 3 * 100 + 2 + 1);
  EXPECT_THAT(said, HasSubstr("(the log ends before the invocation does)"));
}

TEST_F(Logging, WordsNansAndFlagsAsReportsDo) {
  build({{"traceRayEXT(scene, 0x200, 0xff, 0, 0, 0, uintBitsToFloat(uvec3(0xffc00000, 0, 0)), 0, up, 9, 0);"},
         {{}}});
  testing::internal::CaptureStderr();
  run();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("from (nan, 0, 0) along (0, 0, 1), t from 0 to 9, SkipAABBs\n"));
}

struct ForDebugger : Pipelines {
  ForDebugger() : Pipelines(valueOf(openDevice({.debugging = {.inspect = {.servesDebugger = true}}}))) {}
};

TEST_F(ForDebugger, RecursionKeepsEachLevelsVariables) {
  build({{"p = vec4(id % 6, 0, 0, 0); TRACE(0, 0, 0); emit(p.y);"}, {}, {{R"(float own[100];
              for (int i = 0; i < 100; ++i) own[i] = p.x * i;
              if (p.x-- > 0) TRACE(0, 0, 0);
              p.y += own[id];)"}}})
      .maxRecursionDepth = 6;
  expectEach([](int id) { return row(id * (id % 6) * (id % 6 + 1) / 2); });
}

TEST_F(ForDebugger, SubgroupsBarriersAndQueriesStillWork) {
  rig_.bind(0, rig_.build(scene_));
  const std::span<float> sums = rig_.bindOutput<float>(1, 20);
  rig_.dispatch(R"(
    layout(local_size_x = 20) in;
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Sums { float sums[]; };
    shared float distances[20];
    void main() {
      uint id = gl_LocalInvocationIndex;
      rayQueryEXT query;
      rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0, 0, -float(id)), 0, vec3(0, 0, 1), 99);
      if (id % 2 == 0) rayQueryProceedEXT(query);
      distances[id] = subgroupAdd(rayQueryGetIntersectionTEXT(query, true));
      barrier();
      sums[id] = distances[19 - id];
    })");
  std::array<float, 3> bySubgroup{};
  for (int id = 0; id < 20; ++id) bySubgroup[id / 8] += id % 2 ? 99 : float(id + 1);
  for (int id = 0; id < 20; ++id) EXPECT_EQ(sums[id], bySubgroup[(19 - id) / 8]) << id;
}

}  // namespace
}  // namespace rl::test
