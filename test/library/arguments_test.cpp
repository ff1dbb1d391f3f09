#include <thread>

#include "library/fixture.h"

namespace raylathe::test {
namespace {

using testing::AllOf;
using ShaderArguments = Library;

constexpr const char* kScale = R"(
  layout(local_size_x = 4) in;
  layout(set = 2, binding = 5) buffer Data { float values[]; };
  layout(binding = 0) uniform Unused { float idle; };
  layout(push_constant) uniform Constants { float scale; uint count; } constants;
  void main() { if (gl_GlobalInvocationID.x < constants.count) values[gl_GlobalInvocationID.x] *= constants.scale; })";

TEST_F(ShaderArguments, GoByAnyOfTheirNames) {
  Program program = compute(kScale);
  Buffer data = bufferOf<float>({1, 2, 3, 4, 5, 6});
  for (const std::string& name : std::vector<std::string>{"values", "Data", bindingName(2, 5)})
    program.launch(5, {{name, data}, {"scale", 2}, {"constants.count", 5}}).value();
  EXPECT_THAT(data.read<float>().value(), ElementsAre(8, 16, 24, 32, 40, 6));
}

TEST_F(ShaderArguments, MayBeAWholeBlockOrForSomethingUnused) {
  struct {
    float scale = 3;
    uint32_t count = 2;
  } constants;
  Buffer data = bufferOf<float>({1, 1, 1});
  Program program = compute(kScale);
  program.launch(3, {{"values", data}, {kPushConstants, bytesOf(constants)}, {"Unused", words(1)}}).value();
  program.launch(3, {{"values", data}, {kPushConstants, bytesOf(constants)}, {"count", 1}}).value();
  program.launch(0, {{"values", data}, {kPushConstants, bytesOf(constants)}}).value();
  EXPECT_THAT(data.read<float>().value(), ElementsAre(9, 3, 1));
}

TEST_F(ShaderArguments, ThatDoNotFitAreErrorsThatListTheParameters) {
  Program program = compute(kScale);
  Buffer foreign = Buffer::create(Device::open({.threads = 1}).value(), 4).value();
  std::tuple<const char*, Argument, const char*> cases[] = {
      {"scale", {}, "'scale' is missing"},
      {"scael", 1, "no parameter 'scael'"},
      {"count", 1.5, "takes an integer"},
      {"count", -1, "-1 is out of the range of uint32"},
      {"count", 1ull << 32, "out of the range"},
      {"scale", 1e39, "out of the range of float32"},
      {"scale", {1, 2}, "takes 1 number, and not 2"},
      {"scale", bytesOf(1.0), "takes 4 bytes, and not 8"},
      {"scale", words(1), "takes numbers"},
      {"values", 1, "takes a resource"},
      {"values", Sampler(), "takes a buffer"},
      {"values", std::vector{words(1), words(1)}, "room for 1"},
      {"values", bufferOf<double>({1}), "holds float32, but the buffer was made from float64"},
      {"values", bufferOf<int>({1}), "made from int32"},
      {"values", foreign, "another device"},
      {"Data", words(1), "for the same parameter"},
      {kPushConstants, bytesOf(1), "takes 8 bytes"}};
  for (const auto& [name, argument, complaint] : cases) {
    Arguments arguments{{"values", words(1)}, {"scale", 1}, {"count", 1}};
    arguments[name] = argument;
    EXPECT_THAT(errorOf(program.launch(1, arguments)),
                AllOf(HasSubstr(complaint), HasSubstr("\n  'Data' at set 2, binding 5 (storage buffer"),
                      HasSubstr("\n  'count' (push constant uint32)")));
  }
}

TEST_F(ShaderArguments, TakeTheLayoutThatTheShaderDeclares) {
  Program program = compute(R"(
    struct Light { vec3 color; int kind; };
    layout(binding = 0, std140) uniform Block { float weights[2]; layout(row_major) mat2 turn; Light light; };
    layout(push_constant) uniform Constants { mat3 basis; int16_t small; double large; };
    layout(binding = 1) buffer Out { float results[6]; };
    void main() { results = float[](weights[1], turn[0][1], light.kind, basis[2][0], small, float(large)); })");
  Buffer out = words(6);
  Arguments arguments{{"Block", {1, 2, 3, 4, 5, 6, 7, 8, 9, -10}},
                      {"basis", std::array{1, 2, 3, 4, 5, 6, 7, 8, 9}},
                      {"small", -32768},
                      {"large", 0.5f},
                      {"results", out}};
  program.launch(1, arguments).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(2, 4, -10, 7, -32768, 0.5f));
}

TEST_F(ShaderArguments, GiveABuffersAddressToAReference) {
  Program program = compute(R"(
    layout(buffer_reference) buffer Word { int value; };
    layout(push_constant) uniform Constants { Word word; };
    void main() { word.value = 42; })");
  Buffer out = words(1);
  program.launch(1, {{"word", out}}).value();
  EXPECT_THAT(out.read<int>().value(), ElementsAre(42));
}

TEST_F(ShaderArguments, MustHaveAStorageImagesFormat) {
  Program program = compute(R"(
    layout(binding = 0, rgba32f) uniform image2D picture;
    void main() { imageStore(picture, ivec2(0), vec4(1)); })");
  Image image = Image::create(device, {.format = Format::Rgba8}).value();
  EXPECT_THAT(errorOf(program.launch(1, {{"picture", image}})), HasSubstr("declares format 109"));
}

TEST_F(ShaderArguments, OfConcurrentLaunchesStayApart) {
  Program program = compute(kScale);
  std::vector<Buffer> buffers{bufferOf<float>({1}), bufferOf<float>({1})};
  auto launchMany = [&](int index) {
    for (int i = 0; i < 101; ++i)
      program.launch(1, {{"values", buffers[index]}, {"scale", index ? -1 : 2}, {"count", 1}}).value();
  };
  std::jthread other(launchMany, 1);
  launchMany(0);
  other.join();
  EXPECT_THAT(buffers[0].read<float>().value(), ElementsAre(0x1p101f));
  EXPECT_THAT(buffers[1].read<float>().value(), ElementsAre(-1));
}

TEST_F(ShaderArguments, ComeWithAGridThatIsChecked) {
  Program program = compute("void main() {}");
  EXPECT_THAT(errorOf(program.launch({4, -1}, {})), HasSubstr("not -1"));
  EXPECT_THAT(errorOf(program.launch({1 << 30, 1 << 30, 16}, {})), HasSubstr("at most"));
  EXPECT_THAT(errorOf(program.launch(4, {}, {.groupSize = 2})), HasSubstr("only a kernel"));
}

TEST_F(ShaderArguments, SpecialiseByIdOrNameInTheDeclaredType) {
  rl::test::Spirv spirv = rl::test::compileGlsl(R"(
    layout(local_size_x_id = 0) in;
    layout(constant_id = 7) const float step = 1;
    layout(constant_id = 8) const bool negates = false;
    layout(binding = 0) buffer Out { float results[]; };
    void main() { results[gl_LocalInvocationIndex] = (negates ? -step : step) * gl_LocalInvocationIndex; })");
  Shader shader = Shader::fromSpirv(spirv, {.constants = {{0, 3}, {"step", 0.25}, {8, true}}}).value();
  Buffer out = words(4);
  Program::create(device, shader).value().launch(1, {{"results", out}}).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(0, -0.25f, -0.5f, 0));
  EXPECT_THAT(
      errorOf(Shader::fromSpirv(spirv, {.name = "a.spv", .constants = {{"stop", 1}}})),
      AllOf(HasSubstr("a.spv: there is no specialisation constant 'stop'"), HasSubstr("7 'step' (float32)")));
  EXPECT_THAT(errorOf(Shader::fromSpirv(spirv, {.constants = {{0, 2.5}}})), HasSubstr("takes an integer"));
}

}  // namespace
}  // namespace raylathe::test
