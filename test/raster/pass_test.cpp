// Passes: order, clears, layers, views, size and errors.
#include <sys/mman.h>
#include <unistd.h>

#include <bit>

#include "raster/canvas.h"
#include "support/pages.h"

namespace rl::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Pass, KeepsTheOrderOfDrawsAndClears) {
  forEachSeed(6, [](uint32_t seed) {
    Dice dice(seed);
    uint32_t samples = seed % 3 ? 1 : 4;
    Plane actual(kR32Float, samples), expected(kR32Float);
    Canvas canvas(samples);
    canvas.counts = false;
    canvas.targets.colors[0] = actual.attachment();
    canvas.targets.area = {1, 3, kWidth - 2, kHeight - 4};
    canvas.addColors();
    for (int step = 1; step <= 100; ++step) {
      draw::Rect rect = dice.rect();
      bool clears = dice.between(0, 3) == 0;
      auto value = float(step);
      clears ? canvas.clear({.value = {std::bit_cast<uint32_t>(value)}, .rect = rect})
             : canvas.draw(rectangle(rect, {value}));
      for (int y = 0; y < kHeight; ++y)
        for (int x = 0; x < kWidth; ++x)
          if (contains(rect, x, y) && contains(canvas.targets.area, x, y))
            expected.at<float>(x, y) = clears ? value : expected.at<float>(x, y) + value;
    }
    canvas.finish();
    expectEverySample(samples, [&](int x, int y, uint32_t sample) {
      return actual.at<float>(x, y, sample) == expected.at<float>(x, y);
    });
  });
}

TEST(Pass, TouchesNothingPastAnAttachmentOfOddSize) {
  constexpr uint32_t kSide = 3, kPitch = kSide * sizeof(float);
  // Each attachment ends where a page begins that faults.
  const size_t page = getpagesize();
  Pages pages = valueOf(Pages::map(4 * page));
  auto attachment = [&](size_t guard, uint32_t format) {
    EXPECT_EQ(mprotect(pages.data() + guard * page, page, PROT_NONE), 0);
    return draw::Attachment{uint64_t(pages.data() + guard * page - kSide * kPitch), format, 1, kPitch};
  };
  Canvas canvas;
  canvas.targets = {
      .colors = {attachment(1, kRgba8)}, .depth = attachment(3, kD32), .area = {0, 0, kSide, kSide}};
  canvas.state.depthStencil = {true, true, draw::CompareOp::Greater};
  canvas.draw(rectangle({0, 0, 9, 9}, {1, 1, 1, 1}));
  canvas.finish();
  EXPECT_EQ(std::count(pages.data(), pages.data() + page, std::byte{255}), kSide * kPitch);
}

TEST(Pass, ClearsDepthAndStencilInSomeLayers) {
  Plane depths(kD16, 1, 3), stencils(kS8, 1, 3);
  Canvas canvas;
  canvas.targets.depth = depths.attachment();
  canvas.targets.stencil = stencils.attachment();
  canvas.targets.layers = 3;
  canvas.clear({draw::Clear::Aspect::Depth, 0, {std::bit_cast<uint32_t>(0.2f)}, canvas.targets.area, 1, 9});
  canvas.clear({draw::Clear::Aspect::Stencil, 0, {0x123}, canvas.targets.area, 0, 2});
  canvas.clear({draw::Clear::Aspect::Color, 0, {}, canvas.targets.area});
  canvas.finish();
  for (uint32_t layer = 0; layer < 3; ++layer) {
    EXPECT_EQ(depths.at<uint16_t>(200, 40, 0, layer), layer >= 1 ? 13107 : 0);
    EXPECT_EQ(stencils.at<uint8_t>(200, 40, 0, layer), layer < 2 ? 0x23 : 0);
  }
}

TEST(Pass, DrawsAndClearsEachView) {
  Plane colors(kRg32Float, 1, 4);
  Canvas canvas;
  canvas.vertexShader = R"(
    #extension GL_EXT_multiview : require
    layout(location = 0) in vec4 position;
    layout(location = 0) out float view;
    void main() { gl_Position = position; view = gl_ViewIndex; })";
  canvas.fragmentShader = R"(
    #extension GL_EXT_multiview : require
    layout(location = 0) in float view;
    layout(location = 0) out vec2 result;
    void main() { result = vec2(view, gl_ViewIndex) + 10; })";
  canvas.targets.colors[0] = colors.attachment();
  canvas.targets.viewMask = 0b1101;
  canvas.clear({.value = {std::bit_cast<uint32_t>(7.0f)}, .rect = canvas.targets.area});
  canvas.draw(rectangle({0, 0, 4, 4}, {}));
  canvas.finish();
  for (uint32_t view = 0; view < 4; ++view) {
    float drawn = view == 1 ? 0 : 10 + view;
    EXPECT_EQ((colors.at<std::array<float, 2>>(1, 1, 0, view)), (std::array{drawn, drawn}));
    EXPECT_EQ(colors.at<float>(9, 9, 0, view), view == 1 ? 0 : 7);
  }
}

TEST(Pass, DrawsToTheLayerThatAVertexNames) {
  Plane colors(kR32Float, 1, 3);
  Canvas canvas;
  canvas.vertexShader = R"(
    #extension GL_ARB_shader_viewport_layer_array : require
    layout(location = 0) in vec4 position;
    layout(location = 0) out vec4 color;
    void main() { gl_Position = position; gl_Layer = gl_InstanceIndex - 1; color = vec4(gl_InstanceIndex); })";
  canvas.targets.colors[0] = colors.attachment();
  canvas.targets.layers = 2;
  canvas.draw(rectangle({0, 0, 4, 4}, {}), {.instances = 5});
  canvas.finish();
  for (uint32_t layer = 0; layer < 3; ++layer)
    EXPECT_EQ(colors.at<float>(1, 1, 0, layer), layer < 2 ? layer + 1 : 0);
}

TEST(Pass, PaintsAHugeDrawBeforeItIsFlushed) {
  constexpr uint32_t kInstances = 500'000;
  Plane counts(kR32Float);
  Canvas canvas;
  canvas.targets.colors[0] = counts.attachment();
  canvas.addColors();
  canvas.draw(rectangle({127, 31, 2, 2}, {1}), {.instances = kInstances});
  EXPECT_GT(counts.at<float>(128, 32), 0.9 * kInstances);
  canvas.finish();
  EXPECT_EQ(counts.at<float>(128, 32), kInstances);
}

TEST(Pass, ShadesVerticesButNoFragmentsIfItDiscards) {
  Canvas canvas;
  canvas.state.rasterisation.discard = true;
  canvas.draw(rectangle({0, 0, 9, 9}, {}));
  canvas.finish();
  EXPECT_EQ(canvas.counters.vertexInvocations, 6);
  EXPECT_EQ(canvas.counters.fragmentInvocations + canvas.counters.passedSamples, 0);
}

std::vector<uint8_t> busyPicture(Target target, unsigned threads) {
  using enum draw::BlendFactor;
  Studio studio(target, threads);
  Plane colors(kRgba32Float, 4), depths(kD32, 4);
  Canvas canvas(4, studio);
  canvas.fragmentShader = R"(
    layout(location = 0) in vec4 color;
    layout(location = 0) out vec4 result;
    void main() { result = color; })";
  canvas.targets.colors[0] = colors.attachment();
  canvas.targets.depth = depths.attachment();
  canvas.state.depthStencil = {true, true, draw::CompareOp::Greater};
  canvas.state.blend.attachments[0] = {true, {SourceAlpha, OneMinusSourceAlpha}};
  Dice dice(1);
  std::vector<Vertex> vertices;
  for (int i = 0; i < 3000; ++i) {
    float x = dice.real(-1, 1), y = dice.real(-1, 1);
    for (int corner = 0; corner < 3; ++corner)
      vertices.push_back(
          {{x + dice.real(0, 0.1), y + dice.real(0, 0.1), dice.real(-0.1, 1), dice.real(0.9, 1.1)},
           dice.color()});
  }
  canvas.draw(vertices);
  canvas.finish();
  EXPECT_GT(canvas.counters.passedSamples, 10'000);
  colors.bytes.insert(colors.bytes.end(), depths.bytes.begin(), depths.bytes.end());
  return colors.bytes;
}

TEST(Pass, DependsOnNeitherThreadsNorInstructionSet) {
  std::vector<uint8_t> expected = busyPicture(Target::Host, 1);
  for (Target target : runnableTargets())
    if (target != Target::Ptx) EXPECT_TRUE(busyPicture(target, 5) == expected) << target;
}

TEST(Pass, RefusesWhatItCannotDraw) {
  Plane depths(kD16);
  auto refusal = [](const std::function<void(Canvas&)>& spoil, const char* message) {
    Canvas canvas;
    spoil(canvas);
    EXPECT_THAT([&] { canvas.draw(rectangle({0, 0, 1, 1}, {})); },
                ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  };
  refusal([](Canvas& c) { c.targets.area.x = draw::kMaxSide; }, "render area");
  refusal([](Canvas& c) { c.targets.viewMask = 256; }, "at most 8 views");
  refusal([&](Canvas& c) { c.targets.colors[2] = depths.attachment(); },
          "format 124 cannot be a colour attachment");
  refusal([&](Canvas& c) { c.targets.depth = depths.attachment(), c.state.multisample.samples = 4; },
          "sample count of 4");
  refusal([](Canvas& c) { c.state.multisample.samples = 8; }, "1 or 4 samples, not 8");
  refusal([](Canvas& c) { c.state.topology = draw::Topology(10); }, "topology 10");
  refusal([](Canvas& c) { c.state.vertexInput.attributes[0].format = kD16; }, "not a vertex format");
  refusal([](Canvas& c) { c.state.vertexInput.attributes[0].binding = 32; }, "vertex binding 32");
  refusal([](Canvas& c) { c.vertexShader.clear(); }, "no vertex shader");
}

}  // namespace
}  // namespace rl::test
