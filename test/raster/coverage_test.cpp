// Which samples triangles cover.
#include <cmath>
#include <numbers>

#include "raster/canvas.h"

namespace rl::test {
namespace {

struct GridPoint {
  int64_t x, y;  // in 256ths of a pixel
};
using GridTriangle = std::array<GridPoint, 3>;

int64_t cross(GridPoint a, GridPoint b, GridPoint p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

// The top-left rule is the same as moving the sample a little to the right, and far less down.
bool covers(const GridTriangle& triangle, GridPoint p) {
  int sum = 0;
  for (int i = 0; i < 3; ++i) {
    GridPoint a = triangle[i], b = triangle[(i + 1) % 3];
    int64_t side = cross(a, b, p);
    if (side == 0) side = cross(a, b, {p.x + 1, p.y});
    if (side == 0) side = cross(a, b, {p.x, p.y + 1});
    sum += (side > 0) - (side < 0);
  }
  return std::abs(sum) == 3;
}

// Coarse grids put many samples exactly on edges and corners.
GridTriangle randomTriangle(Dice& dice) {
  int step = dice.oneOf({1, 32, 128}), reach = 256 * dice.oneOf({1, 3, 12, 100, 3900}) / step;
  GridPoint centre{256 * dice.between(0, kWidth), 256 * dice.between(0, kHeight)};
  GridTriangle triangle;
  for (GridPoint& point : triangle)
    point = {centre.x + step * dice.between(-reach, reach), centre.y + step * dice.between(-reach, reach)};
  if (dice.flip()) triangle[1].y = triangle[0].y;
  if (dice.flip()) triangle[2].x = triangle[0].x;
  return triangle;
}

bool isCulled(const draw::Rasterisation& state, const GridTriangle& triangle) {
  bool isClockwise = cross(triangle[0], triangle[1], triangle[2]) > 0;
  bool isFront = isClockwise == (state.frontFace == draw::FrontFace::Clockwise);
  return uint32_t(state.cullMode) & uint32_t(isFront ? draw::CullMode::Front : draw::CullMode::Back);
}

TEST(Coverage, FollowsTheTopLeftRuleExactly) {
  forEachSeed(16, [](uint32_t seed) {
    Dice dice(seed);
    uint32_t samples = seed % 4 ? 1 : 4;
    Plane counts(kR32Float, samples);
    Canvas canvas(samples);
    canvas.targets.colors[0] = counts.attachment();
    canvas.addColors();
    if (dice.flip()) canvas.state.scissor = dice.rect();
    if (seed % 3 == 0) canvas.targets.area = dice.rect();
    if (seed % 8 == 0) canvas.state.multisample.sampleMask = 0b1101;
    canvas.state.rasterisation.cullMode = dice.upTo(draw::CullMode::Back);
    canvas.state.rasterisation.frontFace = dice.upTo(draw::FrontFace::Clockwise);

    std::vector<Vertex> vertices;
    std::vector<GridTriangle> kept;
    for (int i = 0; i < 100; ++i) {
      GridTriangle triangle = randomTriangle(dice);
      for (GridPoint point : triangle) vertices.push_back({at(double(point.x) / 256, double(point.y) / 256)});
      if (!isCulled(canvas.state.rasterisation, triangle)) kept.push_back(triangle);
    }
    canvas.draw(vertices);
    canvas.finish();

    uint64_t total = 0;
    expectEverySample(samples, [&](int x, int y, uint32_t sample) {
      auto [px, py] = samplePosition(samples, x, y, sample);
      GridPoint point{int64_t(256 * px), int64_t(256 * py)};
      bool isOpen = contains(canvas.state.scissor, x, y) && contains(canvas.targets.area, x, y) &&
                    canvas.state.multisample.sampleMask >> sample & 1;
      auto expected =
          isOpen ? std::ranges::count_if(kept, [&](const GridTriangle& t) { return covers(t, point); }) : 0;
      total += expected;
      return counts.at<float>(x, y, sample) == float(expected);
    });
    EXPECT_EQ(canvas.counters.passedSamples, total);
  });
}

// A closed surface round the eye, which no ray from the eye crosses twice.
std::vector<Vertex> surroundings(Dice& dice, int rings, float zoom) {
  constexpr double kPi = std::numbers::pi;
  int sectors = 2 * rings;
  double tilt = dice.real(0, kPi), turn = dice.real(0, kPi);
  std::vector<Vec4> points;
  for (int ring = 0; ring <= rings; ++ring)
    for (int sector = 0; sector < sectors; ++sector) {
      double latitude = kPi * ring / rings, longitude = 2 * kPi * sector / sectors + turn,
             radius = dice.real(1, 3);
      double x = std::sin(latitude) * std::cos(longitude), y = std::cos(latitude),
             z = std::sin(latitude) * std::sin(longitude);
      double up = y * std::cos(tilt) - z * std::sin(tilt), ahead = y * std::sin(tilt) + z * std::cos(tilt);
      Vec4 point{float(zoom * radius * x), float(zoom * radius * up), float(radius * ahead - 0.01),
                 float(radius * ahead)};
      points.push_back(ring % rings == 0 && sector > 0 ? points.back() : point);
    }
  std::vector<Vertex> vertices;
  for (int ring = 0; ring < rings; ++ring)
    for (int sector = 0; sector < sectors; ++sector)
      for (int corner : {0, 1, 2, 2, 1, 3})
        vertices.push_back({points[(ring + corner / 2) * sectors + (sector + corner % 2) % sectors]});
  return vertices;
}

TEST(Coverage, IsWatertightWhereMeshesAreClipped) {
  forEachSeed(48, [](uint32_t seed) {
    Dice dice(seed);
    uint32_t samples = dice.oneOf({1, 4});
    Plane counts(kR32Float, samples);
    Canvas canvas(samples);
    canvas.targets.colors[0] = counts.attachment();
    canvas.addColors();
    canvas.state.rasterisation.depthClamp = dice.flip();
    if (dice.flip()) canvas.state.viewport = {-0.25, -0.25, kWidth + 0.5, kHeight + 0.5};
    canvas.draw(surroundings(dice, dice.oneOf({2, 3, 7, 40}), dice.oneOf({0.5f, 2.0f, 1000.0f})));
    canvas.finish();
    expectEverySample(samples,
                      [&](int x, int y, uint32_t sample) { return counts.at<float>(x, y, sample) == 1; });
  });
}

TEST(Coverage, IsWholeHoweverFarOutTheCornersLie) {
  for (auto [reach, w] : {std::pair{1e6f, 1.0f}, {1e10f, 1.0f}, {1e12f, 0.3f}, {3e38f, 1e36f}})
    for (float margin : {0.0f, 0.25f}) {
      Canvas canvas;
      canvas.state.viewport = {-margin, -margin, kWidth + 2 * margin, kHeight + 2 * margin};
      canvas.draw({{{-reach, -reach, 0, w}}, {{reach, -reach / 3, 0, w}}, {{reach / 7, reach, 0, w}}});
      canvas.finish();
      EXPECT_EQ(canvas.counters.passedSamples, kWidth * kHeight) << reach << " with margin " << margin;
    }
}

TEST(Coverage, KeepsAllOfATriangleWhoseClipDistanceRisesToInfinity) {
  Canvas canvas;
  canvas.draw({{.position = at(0, 0), .clip = INFINITY},
               {.position = at(40, 0), .clip = INFINITY},
               {.position = at(40, 40), .clip = -1}});
  canvas.finish();
  EXPECT_EQ(canvas.counters.passedSamples, 40 * 41 / 2);
}

TEST(Coverage, DropsPrimitivesThatAreNotFinite) {
  Canvas canvas;
  for (float wild : {NAN, INFINITY, -INFINITY})
    for (int axis = 0; axis < 4; ++axis) {
      std::vector<Vertex> vertices{{at(0, 0)}, {at(50, 0)}, {at(0, 50)}};
      vertices[axis % 3].position[axis] = wild;
      canvas.draw(vertices);
    }
  canvas.finish();
  EXPECT_EQ(canvas.counters.passedSamples, 0);
  EXPECT_EQ(canvas.counters.inputPrimitives, 12);
}

TEST(Coverage, ReachesTheCornersOfTheLargestArea) {
  for (int32_t corner : {0, int(draw::kMaxSide) - 300}) {
    Canvas canvas;
    canvas.targets.area = {0, 0, draw::kMaxSide, draw::kMaxSide};
    canvas.state.viewport = {0, 0, draw::kMaxSide, draw::kMaxSide};
    canvas.state.scissor = {corner, corner, 300, 300};
    // Its long side is the diagonal, which is a left edge.
    canvas.draw({{{-1.5, -1.5, 0, 1}}, {{1.5, -1.5, 0, 1}}, {{1.5, 1.5, 0, 1}}});
    canvas.finish();
    EXPECT_EQ(canvas.counters.passedSamples, 300 * 301 / 2);
  }
}

}  // namespace
}  // namespace rl::test
