// The tests of fragments, against the specification's "Fragment Operations" carried out sample by sample.
#include <cmath>

#include "raster/canvas.h"

namespace rl::test {
namespace {

// Each goes with one of the ways in which the rasteriser orders tests and shading.
enum class Shading { None, Plain, Discarding, EarlyDiscarding, WritingDepth, WritingMask };

std::string shaderFor(Shading shading) {
  const std::string start = "layout(location = 0) flat in vec4 color; layout(location = 0) out vec4 result;";
  const std::string discard = "void main() { if (int(gl_FragCoord.x) % 3 == 0) discard; result = color; }";
  const std::string shaders[] = {
      "",
      kColorShader,
      start + discard,
      start + "layout(early_fragment_tests) in;" + discard,
      start + "void main() { gl_FragDepth = color.y; result = color; }",
      start + "void main() { gl_SampleMask[0] = int(gl_FragCoord.x); result = color; }"};
  return shaders[int(shading)];
}

bool passes(draw::CompareOp op, double a, double b) {
  return std::array{false, (a < b), a == b, a <= b, (a > b), a != b, a >= b, true}[int(op)];
}

struct Sample {
  float depth = 0, color = 0;
  uint8_t stencil = 0;

  void update(const draw::StencilFace& face, draw::StencilOp op) {
    int next = std::array<int, 8>{
        stencil,  0,           face.reference, std::min(stencil + 1, 255), std::max(stencil - 1, 0),
        ~stencil, stencil + 1, stencil - 1}[int(op)];
    stencil = (stencil & ~face.writeMask) | (next & face.writeMask);
  }

  bool test(const draw::DepthStencil& state, bool isFront, float fragment) {
    if (state.boundsTest && (depth < state.minBound || depth > state.maxBound)) return false;
    const draw::StencilFace& face = isFront ? state.front : state.back;
    bool depthPasses = !state.depthTest || passes(state.depthCompare, fragment, depth);
    if (state.stencilTest) {
      bool stencilPasses =
          passes(face.compare, face.reference & face.compareMask, stencil & face.compareMask);
      update(face, !stencilPasses ? face.fail : depthPasses ? face.pass : face.depthFail);
      if (!stencilPasses) return false;
    }
    if (depthPasses && state.depthTest && state.depthWrite) depth = fragment;
    return depthPasses;
  }
};

draw::DepthStencil randomTests(Dice& dice) {
  auto op = [&] { return dice.upTo(draw::StencilOp::DecrementAndWrap); };
  auto mask = [&] { return uint8_t(dice.flip() ? 255 : dice.word()); };
  auto face = [&] {
    return draw::StencilFace{op(),
                             op(),
                             op(),
                             dice.upTo(draw::CompareOp::Always),
                             mask(),
                             mask(),
                             dice.oneOf<uint8_t>({0, 1, 77, 255})};
  };
  return {.depthTest = dice.between(0, 3) != 0,
          .depthWrite = dice.flip(),
          .depthCompare = dice.upTo(draw::CompareOp::Always),
          .boundsTest = dice.between(0, 4) == 0,
          .minBound = 0.25,
          .maxBound = 0.75,
          .stencilTest = dice.flip(),
          .front = face(),
          .back = face()};
}

class Scene {
 public:
  Scene(uint32_t format, uint32_t samples)
      : format_(format),
        samples_(samples),
        colors_(kR32Float, samples),
        depths_(format, samples),
        stencils_(kS8, samples),
        canvas_(samples),
        expected_(samples * kHeight * kWidth) {
    canvas_.targets.colors[0] = colors_.attachment();
    canvas_.targets.depth = depths_.attachment();
    canvas_.targets.stencil = stencils_.attachment();
  }

  Canvas& canvas() { return canvas_; }

  // Rectangles that overlap in one draw are tested and shaded together.
  void drawRectangles(Dice& dice, Shading shading) {
    canvas_.fragmentShader = shaderFor(shading);
    canvas_.state.depthStencil = randomTests(dice);
    std::vector<Vertex> vertices;
    draw::Rect rect = dice.rect();
    if (dice.flip()) rect.width = std::min(rect.width, 7u), rect.height = std::min(rect.height, 5u);
    for (int i = 0; i < 3; ++i) {
      float depth = float(dice.between(0, 4)) / 4, written = float(dice.between(0, 4)) / 4,
            color = dice.real();
      bool isFront = dice.flip();
      std::ranges::copy(rectangle(rect, {color, written}, depth, isFront), std::back_inserter(vertices));
      expect(rect, shading, isFront, shading == Shading::WritingDepth ? written : depth, color);
    }
    canvas_.draw(vertices);
  }

  void check() {
    canvas_.finish();
    expectEverySample(samples_, [&](int x, int y, uint32_t s) {
      const Sample& sample = expectedAt(x, y, s);
      double depth = format_ == kD16   ? depths_.at<uint16_t>(x, y, s) / 65535.0
                     : format_ == kD24 ? depths_.at<uint32_t>(x, y, s) / 16777215.0
                                       : depths_.at<float>(x, y, s);
      return std::abs(depth - sample.depth) < 1e-5 && stencils_.at<uint8_t>(x, y, s) == sample.stencil &&
             colors_.at<float>(x, y, s) == sample.color;
    });
    EXPECT_EQ(canvas_.counters.passedSamples, passed_);
  }

 private:
  Sample& expectedAt(int x, int y, uint32_t sample) { return expected_[(sample * kHeight + y) * kWidth + x]; }

  void expect(const draw::Rect& rect, Shading shading, bool isFront, float depth, float color) {
    for (uint32_t s = 0; s < samples_; ++s)
      for (int y = rect.y; y < rect.y + int(rect.height); ++y)
        for (int x = rect.x; x < rect.x + int(rect.width); ++x) {
          if (!contains(canvas_.targets.area, x, y)) continue;
          if ((shading == Shading::Discarding && x % 3 == 0) ||
              (shading == Shading::WritingMask && !(x >> s & 1)))
            continue;
          if (!expectedAt(x, y, s).test(canvas_.state.depthStencil, isFront, depth)) continue;
          ++passed_;
          if (shading != Shading::None && (shading != Shading::EarlyDiscarding || x % 3 != 0))
            expectedAt(x, y, s).color = color;
        }
  }

  uint32_t format_, samples_;
  Plane colors_, depths_, stencils_;
  Canvas canvas_;
  std::vector<Sample> expected_;
  uint64_t passed_ = 0;
};

TEST(DepthStencil, MatchesTheSpecification) {
  forEachSeed(48, [](uint32_t seed) {
    Dice dice(seed);
    Scene scene(kD16 + seed % 3, seed % 4 ? 1 : 4);
    if (seed % 5 == 0) scene.canvas().targets.area = dice.rect();
    for (int i = 0; i < 24; ++i) scene.drawRectangles(dice, dice.upTo(Shading::WritingMask));
    scene.check();
  });
}

TEST(DepthStencil, PassesWithoutAttachments) {
  Canvas canvas;
  canvas.state.depthStencil = {.depthTest = true,
                               .depthWrite = true,
                               .depthCompare = draw::CompareOp::Never,
                               .boundsTest = true,
                               .minBound = 1,
                               .maxBound = 0,
                               .stencilTest = true,
                               .front = {.compare = draw::CompareOp::Never},
                               .back = {.compare = draw::CompareOp::Never}};
  canvas.draw(rectangle({1, 1, 9, 7}, {}));
  canvas.finish();
  EXPECT_EQ(canvas.counters.passedSamples, 63);
  EXPECT_EQ(canvas.counters.fragmentInvocations, 63);
}

}  // namespace
}  // namespace rl::test
