#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

constexpr uint32_t kFloat = 9, kUnsigned = 5, kSigned = 4;
const Sampler kNearest{.magnify = Sampler::Filter::Nearest,
                       .minify = Sampler::Filter::Nearest,
                       .mipmap = Sampler::Filter::Nearest};

// A texel's digits are its level, its layer or slice, its row and its column.
Image numbered(const Device& device, ImageDescription description) {
  description.format = Format::R32Float;
  Image image = Image::create(device, description).value();
  for (uint32_t level = 0; level < description.levels; ++level)
    for (uint32_t layer = 0; layer < description.layers; ++layer) {
      auto side = [&](uint32_t first) { return std::max(first >> level, 1u); };
      std::vector<float> texels;
      for (uint32_t z = 0; z < side(description.depth); ++z)
        for (uint32_t y = 0; y < side(description.height); ++y)
          for (uint32_t x = 0; x < side(description.width); ++x)
            texels.push_back(1000 * level + 100 * (layer + z) + 10 * y + x);
      image.write(texels, {level, layer}).value();
    }
  return image;
}

// Emits the red of each call.
std::string reds(std::initializer_list<const char*> calls) {
  std::string body;
  for (int index = 0; const char* call : calls) {
    body += text("%red", index, " = call %R.float @dx.", call, "\nemit float extractvalue %R.float %red",
                 index, ", 0\n");
    ++index;
  }
  return body;
}

const std::vector<Slot> kEveryShape{{"t1", k1D, kFloat},
                                    {"t2", k2D, kFloat},
                                    {"t3", k2DMultisampled, kFloat},
                                    {"t4", k3D, kFloat},
                                    {"t5", kCube, kFloat},
                                    {"t6", k1DArray, kFloat},
                                    {"t7", k2DArray, kFloat},
                                    {"t8", k2DMultisampledArray, kFloat},
                                    {"t9", kCubeArray, kFloat},
                                    {"s0", kSampler},
                                    {"s1", kSampler}};

// The planes of a multisampled image are laid out like layers.
Arguments everyShape(const Device& device) {
  return {{"t1", numbered(device, {.width = 8, .levels = 2})},
          {"t2", numbered(device, {.width = 8, .height = 4, .levels = 3})},
          {"t3", numbered(device, {.width = 3, .height = 2, .layers = 4})},
          {"t4", numbered(device, {.width = 4, .height = 2, .depth = 8})},
          {"t5", numbered(device, {.width = 2, .height = 2, .layers = 6})},
          {"t6", numbered(device, {.width = 4, .layers = 3})},
          {"t7", numbered(device, {.width = 4, .height = 2, .layers = 5})},
          {"t8", numbered(device, {.width = 3, .height = 2, .layers = 8})},
          {"t9", numbered(device, {.width = 2, .height = 2, .layers = 12})},
          {"s0", kNearest},
          {"s1", Sampler{}}};
}

TEST_P(Translation, TexturesOfEveryShapeAreLoadedAndMeasured) {
  std::string body =
      reds({"textureLoad(i32 66, %H %t1, i32 1, i32 3, i32 undef, i32 undef, i32 -1, i32 undef, i32 undef)",
            "textureLoad(i32 66, %H %t2, i32 0, i32 %id, i32 2, i32 undef, i32 1, i32 1, i32 undef)",
            "textureLoad(i32 66, %H %t2, i32 %id, i32 1, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)",
            "textureLoad(i32 66, %H %t3, i32 %id, i32 2, i32 1, i32 undef, i32 undef, i32 undef, i32 undef)",
            "textureLoad(i32 66, %H %t4, i32 0, i32 3, i32 1, i32 %id, i32 0, i32 0, i32 0)",
            "textureLoad(i32 66, %H %t6, i32 0, i32 1, i32 2, i32 undef, i32 1, i32 1, i32 undef)",
            "textureLoad(i32 66, %H %t7, i32 0, i32 1, i32 1, i32 4, i32 0, i32 0, i32 undef)",
            "textureLoad(i32 66, %H %t8, i32 2, i32 1, i32 0, i32 1, i32 undef, i32 undef, i32 undef)"});
  body += R"(
    %status = extractvalue %R.float %red0, 4
    emit i1 call i1 @dx.checkAccessFullyMapped(i32 71, i32 %status)
    %position = call {float,float} @dx.texture2DMSGetSamplePosition(i32 75, %H %t3, i32 %id)
    emit float extractvalue {float,float} %position, 1
  )";
  for (int shape = 1; shape <= 9; ++shape) {
    body += text("%size", shape, " = call %Four @dx.getDimensions(i32 72, %H %t", shape, ", i32 ",
                 shape == 2 ? "%id" : "0", ")\n");
    for (int i = 0; i < 4; ++i) body += text("emit i32 extractvalue %Four %size", shape, ", ", i, "\n");
  }
  std::vector<Row> rows = run({body, kEveryShape}, 8, everyShape(device));
  constexpr float kSampleRows[8] = {-0.375f, -0.125f, 0.125f, 0.375f};
  for (int id = 0; id < 8; ++id)
    EXPECT_EQ(rows[id],
              row(1002.f, id < 7 ? 31.f + id : 0, id < 3 ? 1000.f * id + 1 : 0, id < 4 ? 100.f * id + 12 : 0,
                  100.f * id + 13, 202.f, 411.f, 601.f, true, kSampleRows[id], /**/ 8, 0, 0, 2, /**/
                  id < 3 ? 8 >> id : 0, id < 3 ? 4 >> id : 0, 0, 3, /**/ 3, 2, 0, 4, /**/ 4, 2, 8, 1, /**/ 2,
                  2, 0, 1,
                  /**/ 4, 3, 0, 1, /**/ 4, 2, 5, 1, /**/ 3, 2, 2, 4, /**/ 2, 2, 2, 1));
}

TEST_P(Translation, Sampling) {
  // Across a quad, %u moves by two texels of the first level.
  std::string body = R"(
    %odd = and i32 %id, 1
    %step = uitofp i32 %odd to float
    %quarter = fmul float %step, 0.25
    %u = fadd float %quarter, 0.0625
  )";
  body += reds(
      {"sampleLevel(i32 62, %H %t2, %H %s1, float 0.25, float 0.5, float undef, float undef, i32 1, i32 0, "
       "i32 undef, float 0.0)",
       "sampleLevel(i32 62, %H %t2, %H %s0, float 0.375, float 0.75, float undef, float undef, i32 0, i32 0, "
       "i32 undef, float 1.0)",
       "sampleLevel(i32 62, %H %t6, %H %s0, float 0.875, float 2.0, float undef, float undef, i32 -1, i32 "
       "undef, i32 undef, float 0.0)",
       "sampleLevel(i32 62, %H %t4, %H %s0, float 0.375, float 0.75, float 0.8125, float undef, i32 0, i32 "
       "0, i32 -2, float 0.0)",
       "sampleLevel(i32 62, %H %t9, %H %s0, float 0.5, float 0.5, float 1.0, float 1.0, i32 undef, i32 "
       "undef, i32 undef, float 0.0)",
       "sampleGrad(i32 63, %H %t2, %H %s0, float 0.75, float 0.25, float undef, float undef, i32 0, i32 0, "
       "i32 undef, float 0.0, float 0.0, float undef, float 0.5, float 0.0, float undef, float undef)",
       "sample(i32 60, %H %t2, %H %s0, float %u, float 0.125, float undef, float undef, i32 0, i32 0, i32 "
       "undef, float undef)",
       "sample(i32 60, %H %t2, %H %s0, float %u, float 0.125, float undef, float undef, i32 0, i32 0, i32 "
       "undef, float 2.0)",
       "sampleBias(i32 61, %H %t2, %H %s0, float %u, float 0.125, float undef, float undef, i32 0, i32 0, "
       "i32 undef, float -1.0, float %step)",
       "sampleCmpLevelZero(i32 65, %H %t2, %H %s1, float 0.125, float 0.125, float undef, float undef, i32 "
       "0, i32 0, i32 undef, float 0.5)",
       "sampleCmp(i32 64, %H %t2, %H %s0, float %u, float 0.125, float undef, float undef, i32 0, i32 0, i32 "
       "undef, float 1000.5, float undef)",
       "sampleCmpLevel(i32 224, %H %t2, %H %s0, float 0.0, float 0.0, float undef, float undef, i32 0, i32 "
       "0, i32 undef, float 0.5, float %step)"});
  body += R"(
    emit float call float @dx.calculateLOD(i32 81, %H %t2, %H %s1, float %step, float 0.0, float undef, i1 false)
    emit float call float @dx.calculateLOD(i32 81, %H %t2, %H %s1, float %step, float 0.0, float undef, i1 true)
    emit4 float @dx.textureGather(i32 73, %H %t7, %H %s0, float 0.25, float 0.5, float 3.0, float undef, i32 %odd, i32 0, i32 0)
    emit4 float @dx.textureGatherCmp(i32 74, %H %t2, %H %s0, float 0.125, float 0.25, float undef, float undef, i32 0, i32 0, i32 0, float 0.5))";
  std::vector<Row> rows = run({body, kEveryShape}, 8, everyShape(device));
  for (int id = 0; id < 8; ++id) {
    float odd = id % 2;
    EXPECT_EQ(rows[id],
              row(17.5f, 1011.f, 202.f, 411.f, 1001.f, 2001.f, 1000 + odd, 2000.f, 1001 * odd, 0.5f, odd, odd,
                  3.f, 2.f, /**/ 310 + odd, 311 + odd, 301 + odd, 300 + odd, /**/ 1.f, 1.f, 1.f, 0.f));
  }
}

TEST_P(Translation, ATextureSuggestsAFormatForItsNumbers) {
  constexpr uint32_t kSnorm = 13, kUnorm = 14;
  auto usualFormatOf = [](uint32_t component) {
    const Module module{"%size = call %Four @dx.getDimensions(i32 72, %H %u1, i32 0)",
                        {{"u1", k2D, component}}};
    const Shader shader = module.read().value();
    return std::ranges::find_if(shader.parameters(), [](const Parameter& one) { return one.isNamed("u1"); })
        ->usualFormat;
  };
  EXPECT_EQ(usualFormatOf(kFloat), Format::Rgba32Float);
  EXPECT_EQ(usualFormatOf(kUnorm), Format::Rgba8);
  EXPECT_EQ(usualFormatOf(kSnorm), Format::Rgba8Snorm);
  EXPECT_TRUE(holdsIntegers(usualFormatOf(kUnsigned)));
  EXPECT_TRUE(holdsIntegers(usualFormatOf(kSigned)));
}

TEST_P(Translation, TexturesAndTypedBuffersAreWritten) {
  Image colors = Image::create(device, {.width = 4, .format = Format::Rgba8, .layers = 2}).value();
  Image planes = Image::create(device, {.width = 8, .format = Format::R32Float, .layers = 4}).value();
  Image integers = Image::create(device, {2, 2, Format::Rgba32Uint}).value();
  integers.write(std::array<uint32_t, 16>{1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0, 7, 8}).value();
  Buffer typed = words(3);
  std::vector<Row> rows = run({R"(
    call void @dx.textureStore(i32 67, %H %u1, i32 %id, i32 0, i32 1, half 1.0, half 0.0, half 2.0, half 0.25, i8 15)
    emit4 float @dx.textureLoad(i32 66, %H %u1, i32 undef, i32 %id, i32 0, i32 1, i32 undef, i32 undef, i32 undef)
    call void @dx.textureStoreSample(i32 225, %H %u2, i32 %id, i32 0, i32 undef, float 1.5, float 1.5, float 1.5, float 1.5, i8 15, i32 2)
    call void @dx.bufferStore(i32 69, %H %u3, i32 %id, i32 undef, i16 -2, i16 0, i16 0, i16 0, i8 15)
    emit4 i32 @dx.bufferLoad(i32 68, %H %u3, i32 %id, i32 undef)
    %size = call %Four @dx.getDimensions(i32 72, %H %u3, i32 undef)
    emit i32 extractvalue %Four %size, 0
    emit4 i64 @dx.textureGatherRaw(i32 223, %H %t0, %H %s0, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0))",
                               {{"u1", k2DArray, kFloat},
                                {"u2", k2DMultisampled, kFloat},
                                {"u3", kTyped, kSigned},
                                {"t0", k2D, kUnsigned},
                                {"s0", kSampler}}},
                              8,
                              {{"u1", colors},
                               {"u2", planes},
                               {"u3", BufferView{typed, Format::R32Int}},
                               {"t0", integers},
                               {"s0", kNearest}});
  for (int id = 0; id < 8; ++id) {
    float one = id < 4;
    EXPECT_EQ(rows[id], row(one, 0, one, one * 64 / 255, id < 3 ? -2 : 0, 0, 0, 1, 3, 6ull << 32 | 5,
                            8ull << 32 | 7, 4ull << 32 | 3, 2ull << 32 | 1));
  }
  EXPECT_THAT(colors.read().value(), testing::Each(0));
  EXPECT_THAT(planes.read({.layer = 2}).value(), testing::Contains(0x3f).Times(8));
}

}  // namespace
}  // namespace raylathe::test
