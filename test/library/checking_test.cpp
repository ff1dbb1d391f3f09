#include "library/fixture.h"

namespace raylathe::test {
namespace {

using testing::IsEmpty;

auto isReport(const std::string& kind, uint32_t x, uint64_t count, const std::string& message) {
  return testing::AllOf(
      testing::Field(&Report::kind, kind), testing::Field(&Report::launchId, ElementsAre(x, 0, 0)),
      testing::Field(&Report::count, count), testing::Field(&Report::message, HasSubstr(message)));
}

class Checking : public Library {
 protected:
  Checking() { device = Device::open({.threads = 2, .check = true, .stepLimit = 1000}).value(); }
};

TEST_F(Library, ChecksNothingUnlessAsked) {
  compute("layout(binding = 0) buffer B { uint words[]; }; void main() { words[9] = 1; }")
      .launch(1, {{"words", words(1)}})
      .value();
  EXPECT_FALSE(device.isChecking());
  EXPECT_THAT(device.reports(), IsEmpty());
}

TEST_F(Checking, AnAddressIsGoodWhileItsBufferLives) {
  const Program sum = compute(R"(
    layout(buffer_reference) buffer Words { uint at[]; };
    layout(push_constant) uniform P { Words from, to; };
    void main() { to.at[gl_GlobalInvocationID.x] = 1 + from.at[gl_GlobalInvocationID.x]; })");
  const Buffer to = words(3);
  std::optional<Buffer> from = bufferOf<uint32_t>({10, 20});
  const Arguments arguments{{"from", from->address()}, {"to", to.address()}};
  sum.launch(2, arguments).value();
  EXPECT_THAT(device.reports(), IsEmpty());
  sum.launch(3, arguments).value();
  EXPECT_THAT(to.read<uint32_t>().value(), ElementsAre(11, 21, 1));
  from.reset();
  sum.launch(3, arguments).value();
  EXPECT_THAT(to.read<uint32_t>().value(), ElementsAre(1, 1, 1));
  EXPECT_THAT(device.reports(),
              ElementsAre(isReport("bad-address", 2, 4, "8 bytes after the start of one that has 8")));
  EXPECT_THAT(toJson(device.reports()), HasSubstr(R"("kind": "bad-address")"));
}

TEST_F(Checking, ARayMissesAStructureWhoseMemoryIsGone) {
  const Program probe = compute(R"(
    layout(binding = 0) buffer Out { uint hit; };
    layout(push_constant) uniform P { uint64_t scene; };
    void main() {
      rayQueryEXT q;
      rayQueryInitializeEXT(q, accelerationStructureEXT(scene), 0, 1, vec3(0.25, 0.5, 1), 0, vec3(0, 0, -1), 9);
      rayQueryProceedEXT(q);
      hit = rayQueryGetIntersectionTypeEXT(q, true);
    })");
  const Buffer hit = words(1);
  std::optional<TopLevel> scene = TopLevel::build(device, {{square()}}).value();
  const Arguments arguments{{"hit", hit}, {"scene", scene->address()}};
  probe.launch(1, arguments).value();
  EXPECT_THAT(hit.read<uint32_t>().value(), ElementsAre(1));
  scene.reset();
  probe.launch(1, arguments).value();
  EXPECT_THAT(hit.read<uint32_t>().value(), ElementsAre(0));
  EXPECT_THAT(device.reports(), ElementsAre(isReport("bad-structure", 0, 1, "was destroyed")));
}

TEST_F(Checking, AGapOnPurposeIsNoFaultButTheRestOfAnArrayIs) {
  const Program read = compute(R"(
    layout(binding = 0) uniform sampler2D textures[];
    layout(binding = 1) buffer Out { float results[]; };
    void main() {
      uint i = gl_GlobalInvocationID.x;
      results[i] = textureLod(textures[nonuniformEXT(i)], vec2(0), 0).r;
    })");
  const Arguments arguments{{"textures", {Texture{Image::create(device, {}).value()}, NullResource()}},
                            {"results", words(4)}};
  read.launch(2, arguments).value();
  EXPECT_THAT(device.reports(), IsEmpty());
  read.launch(4, arguments).value();
  EXPECT_THAT(device.reports(),
              ElementsAre(isReport("unwritten-descriptor", 2, 2, "descriptor 2 of set 0, binding 0")));
}

TEST_F(Checking, AnIntegerImageTakesTheBitsOfANan) {
  const Image image = Image::create(device, {.format = Format::R32Uint}).value();
  compute(R"(
    layout(binding = 0) writeonly uniform uimage2D image;
    layout(push_constant) uniform P { float zero; };
    void main() { imageStore(image, ivec2(0), uvec4(floatBitsToUint(zero / zero))); })")
      .launch(1, {{"image", image}, {"zero", 0}})
      .value();
  EXPECT_THAT(device.reports(), IsEmpty());
  EXPECT_GE(image.read().value()[2], 0xc0);
}

TEST_F(Checking, ANanKeepsItsOriginInABuffer) {
  const Buffer sums = words(1);
  compute("layout(binding = 0) buffer B { float sum; }; void main() { sum = sqrt(sum - 1); }")
      .launch(1, {{"sum", sums}})
      .value();
  compute(R"(
    layout(binding = 0) buffer B { float sum; };
    layout(binding = 1) writeonly uniform image2D image;
    void main() { imageStore(image, ivec2(0), vec4(sum / (1 + sum))); })")
      .launch(1, {{"sum", sums}, {"image", Image::create(device, {}).value()}})
      .value();
  EXPECT_THAT(device.reports(), ElementsAre(isReport("stored-nan", 0, 1, "made by the square root")));
}

TEST_F(Checking, CallsThatNeverEndFillTheStackAndTracesPassTheStepLimit) {
  const std::string call = "layout(location = 0) callableDataEXT uint data;";
  const Shader entry = glsl(call + R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(location = 0) rayPayloadEXT uint unused;
    void main() {
      if (gl_LaunchIDEXT.x == 1) executeCallableEXT(0, 0);
      for (uint i = 0; i < 4 * gl_LaunchIDEXT.x; ++i)
        traceRayEXT(scene, 0, 0, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0);
    })",
                            Stage::RayGeneration);
  const Pipeline pipeline{
      .rayGeneration = {entry},
      .miss = {{glsl("void main() {}", Stage::Miss)}},
      .callable = {{glsl(call + "void main() { executeCallableEXT(0, 0); }", Stage::Callable)}},
      .maxRecursionDepth = 1};
  Program::create(device, pipeline)
      .value()
      .launch(4, {{"scene", TopLevel::build(device, {}).value()}})
      .value();
  EXPECT_THAT(device.reports(), ElementsAre(isReport("full-stack", 1, 1, "is full"),
                                            isReport("step-limit", 3, 1, "1000 steps")));
}

TEST(ReportLogs, AddUpAndSurviveALineThatWasCutShort) {
  const std::string line =
      R"({"kind":"k","message":"m","stage":"miss","file":"f","line":3,"site":4000000000,)"
      R"("launchId":[1,2,3],"count":5,"chain":[{"stage":"s","file":"","line":0,"description":"d"}]})";
  const Report sum{"k", "m", {"miss", "f", 3}, 4000000000, {1, 2, 3}, {{{"s"}, "d"}}, 10};
  EXPECT_THAT(reportsInLog(line + "\n" + line.substr(0, 40) + "\n[]\n" + line + "\n"), ElementsAre(sum));
}

}  // namespace
}  // namespace raylathe::test
