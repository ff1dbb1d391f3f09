// Clipping and interpolation, against a reference that clips nothing: it meets each primitive in clip space.
#include <cmath>

#include "raster/canvas.h"

namespace rl::test {
namespace {

using Triple = std::array<double, 3>;

constexpr const char* kProbe = R"(
  layout(location = 0) in vec4 perspective;
  layout(location = 1) noperspective in vec4 linear;
  layout(location = 2) flat in vec4 constant;
  layout(location = 0) out vec4 result;
  void main() { result = vec4(perspective.x, linear.x, constant.x, gl_FrontFacing ? 1 : 2); })";

constexpr const char* kPointProbe = R"(
  layout(location = 0) in vec4 color;
  layout(location = 0) out vec4 result;
  void main() { result = vec4(gl_PointCoord, color.x, 1); })";

struct Probe : Canvas {
  Probe() {
    fragmentShader = kProbe;
    targets.colors[0] = values.attachment();
    targets.depth = depths.attachment();
    state.depthStencil = {true, true, draw::CompareOp::Always};
  }

  Plane values{kRgba32Float}, depths{kD32};
};

// What a point of the screen shows: the Probe's values, and then its depth.
using Sight = std::optional<std::array<double, 5>>;

// Vertices are snapped, so anything that can be seen very near a pixel's centre is right.
int expectSights(Probe& probe, const std::function<Sight(double, double)>& sightAt) {
  constexpr double kNear = 0.02, kTolerance = 2e-3;
  int seen = 0;
  expectEverySample(1, [&](int x, int y, uint32_t) {
    std::array<Sight, 4> sights;
    for (int i = 0; i < 4; ++i)
      sights[i] = sightAt(x + 0.5 + (i & 1 ? kNear : -kNear), y + 0.5 + (i & 2 ? kNear : -kNear));
    const Vec4& values = probe.values.at<Vec4>(x, y);
    auto hits = std::ranges::count_if(sights, &Sight::has_value);
    if (hits < 4) return hits > 0 || values[3] == 0;
    ++seen;
    for (int i = 0; i < 5; ++i) {
      auto [low, high] = std::minmax({(*sights[0])[i], (*sights[1])[i], (*sights[2])[i], (*sights[3])[i]});
      double actual = i < 4 ? values[i] : probe.depths.at<float>(x, y);
      if (!(actual >= low - kTolerance && actual <= high + kTolerance)) return false;
    }
    return true;
  });
  return seen;
}

Vertex randomVertex(Dice& dice, float spread) {
  return {{dice.real(-spread, spread), dice.real(-spread, spread), dice.real(-0.5, 2), dice.real(-0.7, 2.5)},
          dice.color(),
          1,
          dice.real(-0.4, 1),
          dice.real(-1, 1)};
}

double sum(const Triple& weights, std::span<const Vertex> vertices, auto valueOf) {
  double total = 0;
  for (size_t i = 0; i < vertices.size(); ++i) total += weights[i] * valueOf(vertices[i]);
  return total;
}

// `weights` sum to 1, and give a point in clip space.
Sight sightOf(const draw::State& state, std::span<const Vertex> vertices, const Triple& weights,
              bool isFront) {
  auto axis = [&](int i) { return sum(weights, vertices, [&](const Vertex& v) { return v.position[i]; }); };
  double z = axis(2), w = axis(3);
  if (std::ranges::min(weights) < 0 || !(std::abs(axis(0)) <= w && std::abs(axis(1)) <= w)) return {};
  if (!state.rasterisation.depthClamp && (z < 0 || z > w)) return {};
  if (sum(weights, vertices, [](const Vertex& v) { return v.clip; }) < 0) return {};
  if (std::ranges::all_of(vertices, [](const Vertex& v) { return v.cull < 0; })) return {};
  return {{sum(weights, vertices, [](const Vertex& v) { return v.color[0]; }),
           sum(weights, vertices, [&](const Vertex& v) { return v.color[0] * v.position[3] / w; }),
           vertices[0].color[0], isFront ? 1.0 : 2.0,
           std::lerp(state.viewport.minDepth, state.viewport.maxDepth, std::clamp(z / w, 0.0, 1.0))}};
}

// A vertex's homogeneous position on the screen, from a point of it.
std::array<double, 2> offsetOf(const draw::Viewport& viewport, const Vertex& vertex, double x, double y) {
  const auto& [vx, vy, vz, w] = vertex.position;
  return {(double{vx} + w) * viewport.width / 2 + (viewport.x - x) * w,
          (double{vy} + w) * viewport.height / 2 + (viewport.y - y) * w};
}

TEST(Interpolation, OfClippedTriangles) {
  int seen = 0;
  forEachSeed(120, [&](uint32_t seed) {
    Dice dice(seed);
    Probe probe;
    draw::Viewport& viewport = probe.state.viewport;
    viewport = dice.oneOf<draw::Viewport>(
        {viewport, {9, 60, 201, -55, 0.9, 0.2}, {-20.5, 3.25, 250, 50.5, 0.25, 0.5}});
    probe.state.rasterisation.depthClamp = seed % 4 == 0;
    float spread = dice.oneOf({1.0f, 3.0f, 300.0f});
    std::vector<Vertex> vertices{randomVertex(dice, spread), randomVertex(dice, spread),
                                 randomVertex(dice, spread)};
    probe.draw(vertices);
    probe.finish();
    seen += expectSights(probe, [&](double x, double y) {
      Triple weights;
      for (int i = 0; i < 3; ++i) {
        auto [ax, ay] = offsetOf(viewport, vertices[(i + 1) % 3], x, y);
        auto [bx, by] = offsetOf(viewport, vertices[(i + 2) % 3], x, y);
        weights[i] = ax * by - ay * bx;
      }
      double total = weights[0] + weights[1] + weights[2];
      for (double& weight : weights) weight /= total;
      return sightOf(probe.state, vertices, weights, total < 0);
    });
  });
  EXPECT_GT(seen, 0);
}

TEST(Interpolation, OfClippedAndWideLines) {
  int seen = 0;
  forEachSeed(60, [&](uint32_t seed) {
    Dice dice(seed);
    Probe probe;
    probe.state.topology = draw::Topology::Lines;
    probe.state.rasterisation.cullMode = draw::CullMode::Both;
    double width = probe.state.rasterisation.lineWidth = dice.oneOf({1.0f, 2.5f, 17.0f});
    std::vector<Vertex> ends{randomVertex(dice, 1.5), randomVertex(dice, 1.5)};
    probe.draw(ends);
    probe.finish();
    seen += expectSights(probe, [&](double x, double y) -> Sight {
      auto [ax, ay] = offsetOf(probe.state.viewport, ends[0], x, y);
      auto [bx, by] = offsetOf(probe.state.viewport, ends[1], x, y);
      double aw = ends[0].position[3], bw = ends[1].position[3], alongX = bx * aw - ax * bw,
             alongY = by * aw - ay * bw;
      if (std::abs(ax * by - ay * bx) > width / 2 * std::hypot(alongX, alongY)) return {};
      // The point of the line that is nearest on the screen.
      double a = ax * alongX + ay * alongY, b = bx * alongX + by * alongY;
      return sightOf(probe.state, ends, {b / (b - a), a / (a - b), 0}, true);
    });
  });
  EXPECT_GT(seen, 0);
}

TEST(Interpolation, OfPoints) {
  forEachSeed(40, [&](uint32_t seed) {
    Dice dice(seed);
    Probe probe;
    probe.fragmentShader = kPointProbe;
    probe.state.topology = draw::Topology::Points;
    double centreX = dice.real(-10, kWidth + 10), centreY = dice.real(-3, kHeight + 3);
    Vertex point{at(centreX, centreY, dice.real(-0.1, 1.1)), dice.color(),
                 dice.oneOf({-1.0f, 1.0f, 6.5f, 40.0f, 1e9f}), dice.real(-0.1, 1)};
    probe.draw({point});
    probe.finish();
    double size = std::clamp(point.size, 1.0f, draw::kMaxPointSize);
    bool isVisible = sightOf(probe.state, {&point, 1}, {1, 0, 0}, true).has_value();
    expectSights(probe, [&](double x, double y) -> Sight {
      double s = 0.5 + (x - centreX) / size, t = 0.5 + (y - centreY) / size;
      if (!isVisible || std::min(s, t) < 0 || std::max(s, t) > 1) return {};
      return {{s, t, point.color[0], 1, point.position[2]}};
    });
  });
}

TEST(Lines, StayWithinTheViewportHoweverWide) {
  Canvas canvas;
  canvas.state.topology = draw::Topology::Lines;
  canvas.state.viewport = {10, 30, 20, -10};
  canvas.state.rasterisation.lineWidth = 100;
  canvas.draw({{{-1, 0, 0, 1}}, {{1, 0, 0, 1}}});
  canvas.finish();
  EXPECT_EQ(canvas.counters.passedSamples, 20 * 10);
}

TEST(PolygonMode, DrawsTheEdgesOrCornersOfFacesThatAreNotCulled) {
  const std::vector<Vertex> front{{at(10.25, 5)}, {at(30, 55.5)}, {at(200, 20)}},
      back{{at(3, 3)}, {at(90, 9)}, {at(9, 40)}};
  for (draw::PolygonMode mode : {draw::PolygonMode::Line, draw::PolygonMode::Point}) {
    Probe polygons, parts;
    polygons.state.rasterisation = {.polygonMode = mode, .cullMode = draw::CullMode::Back};
    polygons.draw(front);
    polygons.draw(back);
    polygons.finish();
    parts.state.topology =
        mode == draw::PolygonMode::Line ? draw::Topology::LineStrip : draw::Topology::Points;
    parts.draw({front[0], front[1], front[2], front[0]});
    parts.finish();
    EXPECT_GE(polygons.counters.passedSamples, 3);
    EXPECT_TRUE(polygons.values.bytes == parts.values.bytes);
  }
}

TEST(DepthBias, AddsASlopeAndAConstantUpToItsClamp) {
  // The depth rises by 1/512 with each pixel to the right, to 0.75, where floats are 2^-24 apart.
  const std::vector<Vertex> slope{{at(0, 8.5, 0.25)}, {at(256, 8.5, 0.75)}, {at(0, 60, 0.25)}};
  for (draw::PolygonMode mode : {draw::PolygonMode::Fill, draw::PolygonMode::Line})
    for (auto [bias, expected] : {std::pair<draw::DepthBias, double>{{false, 4096, 0, 8}, 0},
                                  {{true, 4096, 0, 0}, 0x1p-12},
                                  {{true, -4096, 0, 8}, 0x1p-6 - 0x1p-12},
                                  {{true, 0, 0.01, 8}, 0.01},
                                  {{true, 0, -0.01, -8}, -0.01}}) {
      Probe probe;
      probe.state.rasterisation = {.polygonMode = mode, .depthBias = bias};
      probe.draw(slope);
      probe.finish();
      EXPECT_NEAR(probe.depths.at<float>(100, 8), 0.25 + 100.5 / 512 + expected, 1e-6);
    }
}

}  // namespace
}  // namespace rl::test
