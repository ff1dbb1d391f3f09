// What reaches colour attachments, against the specification's "The Framebuffer".
#include <cmath>
#include <cstring>

#include "raster/canvas.h"

namespace rl::test {
namespace {

using Color = std::array<double, 4>;

struct Packing {
  enum Kind { Unorm, Snorm, Srgb, Float };

  uint32_t format;
  Kind kind;
  std::array<int, 4> bits, shift;

  double limit(double value) const {
    return kind == Float ? value : std::clamp(value, kind == Snorm ? -1.0 : 0, 1.0);
  }
  double largest(int i) const { return (1 << (bits[i] - (kind == Snorm))) - 1; }

  // As it is stored, with sRGB still curved.
  double stored(const uint8_t* texel, int i) const {
    if (bits[i] == 0) return i == 3;
    uint32_t word = 0;
    std::memcpy(&word, texel + shift[i] / 8, (shift[i] % 8 + bits[i] + 7) / 8);
    if (kind == Float) return std::bit_cast<float>(word);
    word = word >> shift[i] % 8 & ((1 << bits[i]) - 1);
    return limit((kind == Snorm ? int8_t(word) : int(word)) / largest(i));
  }

  Color read(const uint8_t* texel) const {
    Color color{stored(texel, 0), stored(texel, 1), stored(texel, 2), stored(texel, 3)};
    for (int i = 0; i < 3 && kind == Srgb; ++i)
      color[i] = color[i] <= 0.04045 ? color[i] / 12.92 : std::pow((color[i] + 0.055) / 1.055, 2.4);
    return color;
  }

  bool holds(const uint8_t* texel, int i, double value) const {
    if (bits[i] == 0) return true;
    value = limit(value);
    if (kind == Srgb && i < 3)
      value = value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    return std::abs(stored(texel, i) - value) <=
           (kind == Float ? 1e-5 : (kind == Srgb ? 1 : 0.52) / largest(i));
  }
};

constexpr Packing kPackings[] = {
    {kRgba8, Packing::Unorm, {8, 8, 8, 8}, {0, 8, 16, 24}},
    {kBgra8, Packing::Unorm, {8, 8, 8, 8}, {16, 8, 0, 24}},
    {kBgra8Srgb, Packing::Srgb, {8, 8, 8, 8}, {16, 8, 0, 24}},
    {kRgba8Snorm, Packing::Snorm, {8, 8, 8, 8}, {0, 8, 16, 24}},
    {kR8, Packing::Unorm, {8}, {0}},
    {kRgb565, Packing::Unorm, {5, 6, 5}, {11, 5, 0}},
    {kRgb10A2, Packing::Unorm, {10, 10, 10, 2}, {0, 10, 20, 30}},
    {kRgba16, Packing::Unorm, {16, 16, 16, 16}, {0, 16, 32, 48}},
    {kRgba32Float, Packing::Float, {32, 32, 32, 32}, {0, 32, 64, 96}},
};

double blended(const Packing& packing, const draw::BlendEquation& equation, int i, const Vec4& color,
               const Vec4& constants, const Color& d) {
  Color s, second, c;
  for (int k = 0; k < 4; ++k)
    s[k] = packing.limit(color[k]), second[k] = packing.limit(color[3 - k]),
    c[k] = packing.limit(constants[k]);
  const double factors[] = {0,
                            1,
                            s[i],
                            1 - s[i],
                            d[i],
                            1 - d[i],
                            s[3],
                            1 - s[3],
                            d[3],
                            1 - d[3],
                            c[i],
                            1 - c[i],
                            c[3],
                            1 - c[3],
                            i == 3 ? 1 : std::min(s[3], 1 - d[3]),
                            second[i],
                            1 - second[i],
                            second[3],
                            1 - second[3]};
  double a = s[i] * factors[int(equation.source)], b = d[i] * factors[int(equation.target)];
  return std::array{a + b, a - b, b - a, std::min(s[i], d[i]), std::max(s[i], d[i])}[int(equation.op)];
}

draw::AttachmentBlend randomBlend(Dice& dice, draw::BlendFactor last) {
  auto equation = [&] {
    return draw::BlendEquation{dice.upTo(last), dice.upTo(last),
                               dice.flip() ? draw::BlendOp::Add : dice.upTo(draw::BlendOp::Max)};
  };
  draw::AttachmentBlend blend{dice.between(0, 4) != 0, equation(), equation(),
                              uint8_t(dice.flip() ? 15 : dice.between(0, 15))};
  using enum draw::BlendFactor;
  auto usual = [&] { return dice.oneOf({Zero, One, SourceAlpha, OneMinusSourceAlpha}); };
  if (dice.between(0, 2) == 0) blend.color = {usual(), usual()}, blend.alpha = {usual(), usual()};
  return blend;
}

constexpr draw::Rect kNoisy{120, 28, 16, 8};  // where four tiles meet

Plane noise(Dice& dice, const Packing& packing, uint32_t samples) {
  Plane plane(packing.format, samples);
  for (uint32_t sample = 0; sample < samples; ++sample)
    for (int y = kNoisy.y; y < kNoisy.y + int(kNoisy.height); ++y)
      std::generate(&plane.at<uint32_t>(kNoisy.x, y, sample),
                    &plane.at<uint32_t>(kNoisy.x + kNoisy.width, y, sample), [&] {
                      return packing.kind == Packing::Float ? std::bit_cast<uint32_t>(dice.real(-1, 2))
                                                            : dice.word();
                    });
  return plane;
}

void checkBlending(uint32_t seed, uint32_t attachments, const char* shader, draw::BlendFactor lastFactor) {
  Dice dice(seed);
  uint32_t samples = seed % 8 ? 1 : 4;
  Canvas canvas(samples);
  canvas.fragmentShader = shader;
  if (dice.flip()) canvas.targets.area = {119, 27, 20, 10};
  canvas.state.blend.constants = dice.color(-0.2, 1.2);
  auto packingOf = [&](uint32_t index) -> const Packing& {
    return kPackings[(seed + index) % std::size(kPackings)];
  };
  std::vector<Plane> planes;
  for (uint32_t i = 0; i < attachments; ++i) {
    canvas.targets.colors[i] = planes.emplace_back(noise(dice, packingOf(i), samples)).attachment();
    canvas.state.blend.attachments[i] = randomBlend(dice, lastFactor);
  }
  std::vector<Plane> before = planes;
  const draw::Rect rect{121, 29, 12, 6};
  Vec4 color = dice.color(-0.3, 1.3);
  // The scissor cuts the rectangle from one triangle, and whole quads may take a path of their own.
  canvas.state.scissor = dice.flip() ? rect : draw::Rect{122, 30, 12, 4};
  canvas.draw({{at(0, 0), color}, {at(999, 0), color}, {at(0, 999), color}});
  canvas.finish();

  for (uint32_t index = 0; index < attachments; ++index) {
    const Packing& packing = packingOf(index);
    const draw::AttachmentBlend& blend = canvas.state.blend.attachments[index];
    for (uint32_t place = 0; place < samples * kNoisy.width * kNoisy.height * 4; ++place) {
      int i = place % 4, x = kNoisy.x + place / 4 % kNoisy.width,
          y = kNoisy.y + place / 4 / kNoisy.width % kNoisy.height;
      uint32_t sample = place / 4 / kNoisy.width / kNoisy.height;
      Color old = packing.read(&before[index].at<uint8_t>(x, y, sample));
      double expected = !contains(canvas.state.scissor, x, y) || !(blend.writeMask >> i & 1) ? old[i]
                        : !blend.enable ? color[i]
                                        : blended(packing, i < 3 ? blend.color : blend.alpha, i, color,
                                                  canvas.state.blend.constants, old);
      ASSERT_TRUE(packing.holds(&planes[index].at<uint8_t>(x, y, sample), i, expected))
          << "format " << packing.format << ", channel " << i << " of " << x << ", " << y << " should be "
          << expected;
    }
  }
}

TEST(Blend, EachAttachmentInItsOwnWay) {
  forEachSeed(100, [](uint32_t seed) {
    checkBlending(seed, 8, R"(
      layout(location = 0) flat in vec4 color;
      layout(location = 0) out vec4 results[8];
      void main() { results = vec4[](color, color, color, color, color, color, color, color); })",
                  draw::BlendFactor::SourceAlphaSaturate);
  });
}

TEST(Blend, TakesAnAlphaThatIsNotWrittenAsOne) {
  Plane reals(kRgba8), integers(kRgba8Uint);
  Canvas canvas;
  canvas.fragmentShader = R"(
    layout(location = 0) out float real;
    layout(location = 1) out uint integer;
    void main() { real = 0.2; integer = 7; })";
  canvas.targets.colors = {reals.attachment(), integers.attachment()};
  canvas.draw(rectangle({0, 0, 2, 2}, {}));
  canvas.finish();
  using Bytes = std::array<uint8_t, 4>;
  EXPECT_EQ(reals.at<Bytes>(1, 1), (Bytes{51, 0, 0, 255}));
  EXPECT_EQ(integers.at<Bytes>(1, 1), (Bytes{7, 0, 0, 1}));
}

TEST(Blend, WithTwoSources) {
  forEachSeed(200, [](uint32_t seed) {
    checkBlending(seed, 1, R"(
      layout(location = 0) flat in vec4 color;
      layout(location = 0, index = 0) out vec4 first;
      layout(location = 0, index = 1) out vec4 second;
      void main() { first = color; second = color.wzyx; })",
                  draw::BlendFactor::OneMinusSecondAlpha);
  });
}

TEST(Blend, GivesWayToLogicalOperationsWhichSpareFloats) {
  constexpr uint32_t s = 0x0c0c0c0c, d = 0x0a0a0a0a;
  constexpr uint32_t kResults[] = {0,        s & d,    s & ~d, s,      ~s & d, d,      s ^ d,    s | d,
                                   ~(s | d), ~(s ^ d), ~d,     s | ~d, ~s,     ~s | d, ~(s & d), ~0u};
  for (int op = 0; op < 16; ++op) {
    Plane integers(kRgba8Uint), floats(kR32Float);
    integers.at<uint32_t>(2, 2) = d;
    floats.at<float>(2, 2) = 5;
    Canvas canvas;
    canvas.fragmentShader = R"(
      layout(location = 0) out uvec4 integers;
      layout(location = 1) out float real;
      void main() { integers = uvec4(12); real = 3; })";
    canvas.targets.colors = {integers.attachment(), floats.attachment()};
    canvas.addColors(1);
    canvas.state.blend.attachments[0].writeMask = 0b0111;
    canvas.state.blend.logicOpEnable = true;
    canvas.state.blend.logicOp = draw::LogicOp(op);
    canvas.draw(rectangle({0, 0, 4, 4}, {}));
    canvas.finish();
    EXPECT_EQ(integers.at<uint32_t>(2, 2), (kResults[op] & 0xffffff) | (d & 0xff000000)) << op;
    EXPECT_EQ(floats.at<float>(2, 2), 3);
  }
}

TEST(Multisample, TurnsAlphaToCoverageAndThenToOne) {
  for (int quarters = 0; quarters <= 4; ++quarters) {
    Plane colors(kRgba32Float, 4);
    Canvas canvas(4);
    canvas.targets.colors[0] = colors.attachment();
    canvas.state.multisample.alphaToCoverage = canvas.state.multisample.alphaToOne = true;
    canvas.draw(rectangle({0, 0, 10, 10}, {1, 1, 1, float(quarters) / 4}));
    canvas.finish();
    float alphas = 0;
    for (uint32_t sample = 0; sample < 4; ++sample) alphas += colors.at<Vec4>(3, 4, sample)[3];
    EXPECT_EQ(alphas, quarters);
    EXPECT_EQ(canvas.counters.passedSamples, 100 * quarters);
  }
}

TEST(Multisample, ShadesEachSampleOnlyIfAsked) {
  for (float rate : {0.0f, 0.25f, 1.0f}) {
    Plane colors(kRgba32Float, 4), depths(kD32, 4);
    depths.at<float>(5, 5, 1) = 1;
    Canvas canvas(4);
    canvas.fragmentShader = R"(
      layout(location = 0) in vec4 color;
      layout(location = 0) out vec4 result;
      void main() { result = vec4(color.xy, gl_SampleMaskIn[0], 1); })";
    canvas.targets.colors[0] = colors.attachment();
    canvas.targets.depth = depths.attachment();
    canvas.state.depthStencil = {true, false, draw::CompareOp::Greater};
    canvas.state.multisample.minSampleShading = rate;
    canvas.draw({{at(0, 0), {0, 0}}, {at(32, 0), {32, 0}}, {at(0, 32), {0, 32}}});
    canvas.finish();
    for (uint32_t sample = 0; sample < 4; ++sample) {
      auto [x, y] = samplePosition(rate == 1 ? 4 : 1, 5, 5, sample);
      Vec4 expected = sample == 1 ? Vec4{} : Vec4{float(x), float(y), float(rate == 1 ? 1 << sample : 15), 1};
      EXPECT_EQ(colors.at<Vec4>(5, 5, sample), expected);
    }
  }
}

}  // namespace
}  // namespace rl::test
