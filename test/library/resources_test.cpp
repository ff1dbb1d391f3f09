#include "library/fixture.h"

namespace raylathe::test {
namespace {

using Resources = Library;

TEST(Devices, NameWhatTheyRefuse) {
  EXPECT_THAT(errorOf(Device::open({.target = "z80"})), HasSubstr("z80"));
  EXPECT_THAT(errorOf(Device::open({.threads = ~0u})), HasSubstr("threads"));
  EXPECT_THAT(Device::open({.target = "scalar"}).value().name(), HasSubstr("1-wide"));
  EXPECT_THROW(Device::open({.target = "z80"}).value(), std::runtime_error);
}

TEST(Handles, KeepTheirDeviceAndSurviveAMove) {
  Buffer buffer = Buffer::create(Device::open().value(), std::array{1, 2}).value();
  Buffer other = std::move(buffer);  // NOLINT(performance-move-const-arg): that it copies is the point
  other.write(std::array{7}, 4).value();
  EXPECT_THAT(buffer.read<int>().value(), ElementsAre(1, 7));  // NOLINT(bugprone-use-after-move)
}

TEST_F(Resources, BuffersStartAsZerosAndRefuseRangesOutsideThem) {
  Buffer buffer = words(3);
  EXPECT_THAT(buffer.read<int>().value(), ElementsAre(0, 0, 0));
  EXPECT_THAT(errorOf(buffer.write(std::array{1, 2}, 8)),
              HasSubstr("12 bytes does not have 8 from offset 8"));
  EXPECT_FALSE(buffer.readInto(std::array<int, 1>(), UINT64_MAX));
  EXPECT_THAT(errorOf(buffer.read<double>()), HasSubstr("does not divide"));
  EXPECT_EQ(Buffer::create(device, UINT64_MAX).error().kind, ErrorKind::OutOfMemory);
  EXPECT_THAT(words(0).read<int>().value(), ElementsAre());
}

static_assert(!std::is_constructible_v<Buffer, std::nullptr_t>);

TEST_F(Resources, GuardedBuffersHoldWhatOthersDo) {
  Buffer buffer = Buffer::createGuarded(device, 12).value();
  buffer.write(std::array{7}, 8).value();
  EXPECT_THAT(buffer.read<int>().value(), ElementsAre(0, 0, 7));
  EXPECT_EQ(buffer.address() % 128, 0);
  EXPECT_EQ(Buffer::createGuarded(device, UINT64_MAX).error().kind, ErrorKind::OutOfMemory);
}

TEST_F(Resources, AListOfThemMayStandInBraces) {
  Buffer sum = words(1);
  compute(
      "layout(binding = 0) buffer Terms { int value; } terms[3];"
      "void main() { terms[2].value = terms[0].value + terms[1].value; }")
      .launch(1, {{"terms", {bufferOf<int>({3}), bufferOf<int>({4}), sum}}})
      .value();
  EXPECT_THAT(sum.read<int>().value(), ElementsAre(7));
}

TEST_F(Resources, ImagesKeepEachLevelOfEachLayerApart) {
  Image image =
      Image::create(device, {.width = 2, .height = 2, .format = Format::R8, .layers = 2, .levels = 2})
          .value();
  image.write(std::array<uint8_t, 4>{0, 51, 102, 255}).value();
  image.write(std::array<uint8_t, 1>{9}, {.level = 1, .layer = 1}).value();
  EXPECT_THAT(image.read({.level = 1, .layer = 1}).value(), ElementsAre(9));
  EXPECT_THAT(image.read({.level = 1}).value(), ElementsAre(0));
  EXPECT_THAT(image.readColors(1).value(),
              ElementsAre(ElementsAre(testing::FloatEq(0.4f), 0, 0, 1), Color{1, 0, 0, 1}));
  EXPECT_THAT(errorOf(image.write(std::array<uint8_t, 3>{})), HasSubstr("takes 4 bytes"));
  EXPECT_FALSE(image.read({.layer = 2}));
  EXPECT_FALSE(image.readColors(3));
  EXPECT_FALSE(Image::create(device, {.width = 0}));
}

TEST_F(Resources, AnImageMustHaveTheFormThatItsShaderDeclares) {
  Program program = compute(R"(
    layout(binding = 0) uniform sampler2DArray sheets;
    layout(binding = 1) uniform sampler3D volume;
    layout(binding = 2) uniform samplerCube cube;
    layout(binding = 3) uniform samplerCube cubes[2];
    layout(binding = 4) buffer Out { int size; };
    void main() {
      size = textureSize(sheets, 0).z + textureSize(volume, 0).z + textureSize(cube, 0).x + textureSize(cubes[0], 0).x;
    })");
  auto texture = [&](uint32_t depth, uint32_t layers) {
    return Texture{Image::create(device, {.depth = depth, .layers = layers}).value()};
  };
  const Texture plain = texture(1, 1), deep = texture(2, 1), six = texture(1, 6);
  auto launch = [&](const Texture& sheets, const Texture& volume, const Texture& cube) {
    return errorOf(program.launch(1, {{"sheets", sheets},
                                      {"volume", volume},
                                      {"cube", cube},
                                      {"cubes", {six, plain}},
                                      {"size", words(1)}}));
  };
  EXPECT_EQ(launch(six, deep, six), "no error");
  EXPECT_EQ(launch(plain, plain, six), "no error");
  EXPECT_THAT(launch(deep, deep, six), HasSubstr("'sheets' does not fit: it is no 3D image"));
  EXPECT_THAT(launch(six, six, six), HasSubstr("'volume' does not fit: it is a 3D image"));
  EXPECT_THAT(launch(six, deep, plain), HasSubstr("'cube' does not fit: it is a cube"));
}

TEST_F(Resources, AnImageMustHoldIntegersOnlyIfItsShaderReadsThem) {
  const Program program = compute(R"(
    layout(binding = 0) uniform usampler2D counts;
    layout(binding = 1) uniform sampler2D colors;
    layout(binding = 2) buffer Out { float sum; };
    void main() { sum = texelFetch(counts, ivec2(0), 0).r + texelFetch(colors, ivec2(0), 0).r; })");
  auto launch = [&](Format counts, Format colors) {
    return errorOf(program.launch(1, {{"counts", Texture{Image::create(device, {1, 1, counts}).value()}},
                                      {"colors", Texture{Image::create(device, {1, 1, colors}).value()}},
                                      {"sum", words(1)}}));
  };
  EXPECT_EQ(launch(Format::R32Uint, Format::Rgba8), "no error");
  EXPECT_THAT(launch(Format::Rgba8, Format::Rgba8), HasSubstr("'counts' does not fit: it holds integers"));
  EXPECT_THAT(launch(Format::R32Uint, Format::R32Int), HasSubstr("'colors' does not fit: it holds floats"));
}

TEST_F(Resources, ShadersSampleTexturesAndSeparateImagesAndSamplers) {
  Image ramp = Image::create(device, {2, 1, Format::R32Float}).value();
  ramp.write(std::array{2.f, 6.f}).value();
  Sampler nearest{.magnify = Sampler::Filter::Nearest}, clamping{.wrap = {Sampler::Wrap::ClampToEdge}};
  Buffer out = words(5);
  Program program = compute(R"(
    layout(binding = 0) uniform sampler2D maps[];
    layout(binding = 1) uniform texture2D image;
    layout(binding = 2) uniform sampler filtering;
    layout(binding = 3) buffer Out { float results[]; };
    void main() {
      uint i = gl_GlobalInvocationID.x;
      results[i] = i < 4 ? textureLod(maps[nonuniformEXT(i)], vec2(0), 0).r
                         : textureLod(sampler2D(image, filtering), vec2(0.5), 0).r;
    })");
  std::vector<Texture> maps{{ramp}, {ramp, nearest}, {ramp, clamping}};
  program.launch(5, {{"maps", maps}, {"image", ramp}, {"filtering", Sampler()}, {"results", out}}).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(4, 2, 2, 0, 4));
  maps = {{ramp, nearest}};
  program.launch(4, {{"maps", maps}, {"image", ramp}, {"filtering", Sampler()}, {"results", out}}).value();
  EXPECT_THAT(out.read<float>().value(), ElementsAre(2, 0, 0, 0, 4));
}

}  // namespace
}  // namespace raylathe::test
