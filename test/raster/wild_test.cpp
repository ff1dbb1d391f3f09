// Draws whose numbers are absurd. What they paint is undefined, but where they paint is not.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "raster/canvas.h"

namespace rl::test {
namespace {

// Mostly between `low` and `high`.
float wild(Dice& dice, float low, float high) {
  if (dice.between(0, 7) != 0) return dice.real(low, high);
  return dice.oneOf({1.0f, -1.0f}) * dice.oneOf({0.0f, 1e-42f, 1e-30f, 1e-6f, 1.0f, 160.0f, 32767.0f, 3e9f,
                                                 1e30f, FLT_MAX, INFINITY, NAN});
}

uint32_t wildWord(Dice& dice, int most) {
  return dice.between(0, 11) != 0 ? dice.between(0, most)
                                  : dice.oneOf({~0u, ~0u >> 1, 1u << 31, dice.word()});
}

uint32_t anyFormat(Dice& dice, bool (*isFit)(uint32_t)) {
  for (;;)
    if (uint32_t format = dice.between(1, 130); isFit(format)) return format;
}

void spoil(draw::State& state, Dice& dice) {
  state.vertexInput.attributes[1] = {anyFormat(dice, draw::isVertexFormat), 0, uint16_t(dice.between(0, 50))};
  state.topology = dice.upTo(draw::Topology::TriangleFan);
  state.primitiveRestart = dice.flip();
  state.viewport = {0, 0, kWidth, kHeight};
  if (dice.flip())
    state.viewport = {wild(dice, -50, 50), wild(dice, -20, 60), wild(dice, 0, 400),
                      wild(dice, -90, 90), wild(dice, 0, 1),    wild(dice, 0, 1)};
  state.scissor = {int32_t(wildWord(dice, 20)), int32_t(wildWord(dice, 9)), wildWord(dice, 999),
                   wildWord(dice, 200)};
  state.rasterisation = {.depthClamp = dice.flip(),
                         .polygonMode = dice.upTo(draw::PolygonMode::Point),
                         .depthBias = {dice.flip(), wild(dice, -9, 9), wild(dice, -1, 1), wild(dice, -2, 2)},
                         .lineWidth = wild(dice, 0, 9)};
  state.multisample.alphaToCoverage = dice.between(0, 3) == 0;
  state.multisample.minSampleShading = dice.flip();
  state.depthStencil = {.depthTest = dice.flip(),
                        .depthWrite = dice.flip(),
                        .depthCompare = dice.upTo(draw::CompareOp::Always),
                        .stencilTest = dice.flip(),
                        .front = {.pass = draw::StencilOp::IncrementAndWrap}};
  state.blend.attachments[0] = {
      dice.flip(), {dice.upTo(draw::BlendFactor::SecondAlpha), dice.upTo(draw::BlendFactor::SecondAlpha)}};
}

std::vector<Vertex> wildVertices(Dice& dice) {
  std::vector<Vertex> vertices(dice.between(1, 30));
  for (Vertex& vertex : vertices)
    vertex = {{wild(dice, -2, 2), wild(dice, -2, 2), wild(dice, -0.2, 1.2), wild(dice, -0.2, 2)},
              dice.color(),
              wild(dice, 0, 20),
              wild(dice, -0.2, 1),
              wild(dice, -0.2, 1)};
  return vertices;
}

void drawWildly(Canvas& canvas, Dice& dice, std::span<const uint32_t> indices) {
  spoil(canvas.state, dice);
  canvas.draw(wildVertices(dice), {.count = uint32_t(dice.between(1, 40)),
                                   .first = wildWord(dice, 9),
                                   .instances = uint32_t(dice.between(1, 2)),
                                   .firstInstance = wildWord(dice, 9),
                                   .indexSize = dice.oneOf({0u, 0u, 1u, 2u, 4u}),
                                   .indices = {uint64_t(indices.data()), indices.size_bytes()},
                                   .vertexOffset = int32_t(wildWord(dice, 2))});
}

void expectBlankOutside(const draw::Rect& area, uint32_t samples, const Plane& plane) {
  const size_t size = plane.bytes.size() / (samples * kHeight * kWidth);
  expectEverySample(samples, [&](int x, int y, uint32_t sample) {
    auto texel = std::span(plane.bytes).subspan(((sample * kHeight + y) * kWidth + x) * size, size);
    return contains(area, x, y) || std::ranges::all_of(texel, std::logical_not());
  });
}

struct Picture {
  std::vector<std::vector<uint8_t>> planes;
  uint64_t passedSamples;

  bool operator==(const Picture&) const = default;
};

Picture wildPicture(uint32_t seed, Studio& studio) {
  Dice dice(seed);
  const uint32_t samples = seed % 4 ? 1 : 4;
  Plane colors(anyFormat(dice, draw::isColorAttachmentFormat), samples), depths(kD16 + seed % 3, samples),
      stencils(kS8, samples);
  Canvas canvas(samples, studio);
  canvas.fragmentShader = R"(
    layout(location = 0) in vec4 color;
    layout(location = 0) out vec4 result;
    void main() { result = color + fwidth(color); })";
  canvas.targets = {{colors.attachment()}, depths.attachment(), stencils.attachment(), dice.rect()};
  std::vector<uint32_t> indices(30);
  for (uint32_t& index : indices) index = wildWord(dice, 20);
  for (int i = 0; i < 20; ++i) drawWildly(canvas, dice, indices);
  canvas.finish();
  for (const Plane* plane : {&colors, &depths, &stencils})
    expectBlankOutside(canvas.targets.area, samples, *plane);
  return {{colors.bytes, depths.bytes, stencils.bytes}, canvas.counters.passedSamples};
}

TEST(WildDraws, StayInTheirAreaAndDoNotDependOnThreads) {
  Studio alone(Target::Host, 1);
  uint64_t passedSamples = 0;
  forEachSeed(40, [&](uint32_t seed) {
    Picture picture = wildPicture(seed, alone);
    EXPECT_TRUE(wildPicture(seed, Studio::shared()) == picture);
    passedSamples += picture.passedSamples;
  });
  EXPECT_GT(passedSamples, 0);
}

}  // namespace
}  // namespace rl::test
