#include "raster/shapes.h"

#include <bit>
#include <cfloat>
#include <cmath>

#include "raster/projection.h"

namespace rl::raster {
namespace {

using Triple = std::array<double, 3>;

double determinant(const Triple& a, const Triple& b, const Triple& c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
         a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// The plane that has `values` at a shape's corners, given the sum of their weights and the last two of those.
abi::Plane combine(const abi::Plane& sum, const abi::Plane* weights, const std::array<float, 3>& values) {
  auto part = [&](float abi::Plane::* member) {
    return sum.*member * values[0] + weights[0].*member * (values[1] - values[0]) +
           weights[1].*member * (values[2] - values[0]);
  };
  return {part(&abi::Plane::atOrigin), part(&abi::Plane::perX), part(&abi::Plane::perY)};
}

}  // namespace

void ShapeMaker::begin(const PreparedDraw& draw, ShadedVertices& vertices) {
  draw_ = &draw;
  vertices_ = &vertices;
  isFilled_ = draw.shapes.mode == draw::PolygonMode::Fill;
  shapes_.clear();
  pieces_.clear();
}

bool ShapeMaker::addInPieces(const AssembledPrimitive& primitive, uint32_t number) {
  source_ = primitive;
  sourceNumber_ = number;
  size_t before = shapes_.size();
  uint32_t vertices = draw_->vertices.indices.verticesPerPrimitive();
  if (isFilled_) {
    addTriangle();
  } else if (vertices == 1) {
    addPoint(0, {});
  } else if (vertices == 2) {
    addLine(0, 1, {});
  } else {
    Face face = faceOfTriangle();
    if (!(face.isFront ? draw_->shapes.polygons.keepsFront : draw_->shapes.polygons.keepsBack)) return true;
    for (uint32_t i = 0; i < 3; ++i) {
      if (draw_->shapes.mode == draw::PolygonMode::Line)
        addLine(i, (i + 1) % 3, face);
      else
        addPoint(i, face);
    }
  }
  return shapes_.size() > before;
}

void ShapeMaker::addTriangle() {
  Clipper clipper;
  clip(clipper, codeOf(0) | codeOf(1) | codeOf(2));
  std::span<const Weights> polygon = clipper.points();
  if (polygon.size() < 3) return;
  Point first = pointAt(polygon[0]), previous = pointAt(polygon[1]);
  for (const Weights& weights : polygon.subspan(2)) {
    Point next = pointAt(weights);
    addPiece({{first, previous, next}});
    previous = next;
  }
}

void ShapeMaker::addLine(uint32_t from, uint32_t to, const Face& face) {
  Clipper clipper(from, to);
  clip(clipper, codeOf(from) | codeOf(to));
  if (clipper.points().size() < 2) return;
  Point start = pointAt(clipper.points()[0]), end = pointAt(clipper.points()[1]);
  const std::vector<Corner>& corners = vertices_->corners;
  double alongX = corners[end.corner].x - corners[start.corner].x;
  double alongY = corners[end.corner].y - corners[start.corner].y;
  if (alongX == 0 && alongY == 0) return;
  double scale = draw_->shapes.lineWidth * (kSubPixels / 2.0) / std::sqrt(alongX * alongX + alongY * alongY);
  int32_t x = std::lrint(-alongY * scale), y = std::lrint(alongX * scale);
  addPiece({{moved(start, -x, -y, face), moved(end, -x, -y, face), moved(start, x, y, face)}, face.isFront});
}

void ShapeMaker::addPoint(uint32_t vertex, const Face& face) {
  if (codeOf(vertex) & ((1 << kClipPlanes) - 1)) return;
  float size = draw_->vertices.writesPointSize ? outputs(abi::kPointSizeOutput)[vertex] : 1;
  int32_t half = std::lrint(clampTo(size, 1.0f, draw::kMaxPointSize) * (kSubPixels / 2.0f));
  Weights weights{};
  weights[vertex] = 1;
  Point centre = pointAt(weights);
  Piece piece{
      {moved(centre, -half, -half, face), moved(centre, half, -half, face), moved(centre, -half, half, face)},
      face.isFront};
  // With all its vertices the same, a point's linear weights are free to be its PointCoord.
  if (draw_->vertices.indices.verticesPerPrimitive() == 1)
    piece.points[1].linear[0] = piece.points[2].linear[1] = 1;
  addPiece(piece);
}

void ShapeMaker::addPiece(const Piece& piece) {
  const auto& [a, b, c] = piece.points;
  shapes_.push_back({{a.corner, b.corner, c.corner}, sourceNumber_, uint32_t(pieces_.size())});
  pieces_.push_back(piece);
}

// Works in clip space, so the triangle may reach behind the eye.
ShapeMaker::Face ShapeMaker::faceOfTriangle() const {
  const float *scale = draw_->vertices.volume.scale, *offset = draw_->vertices.volume.offset;
  const SetupState& state = draw_->shapes.polygons;
  Triple x = outputs(abi::kPositionOutput), y = outputs(abi::kPositionOutput + 1);
  Triple z = outputs(abi::kPositionOutput + 2), w = outputs(abi::kPositionOutput + 3);
  double volume = determinant(x, y, w), winding = volume * scale[0] * scale[1];
  Face face{state.frontIsClockwise ? winding > 0 : winding < 0};
  if (!state.depthOffset.bias.enable) return face;
  auto slope = [&](double rise, uint32_t axis) {
    return volume == 0 ? 0 : float(rise / volume * scale[2] / scale[axis] * kSubPixels);
  };
  float deepest = 0;
  for (uint32_t i = 0; i < 3; ++i) deepest = atLeast(float(z[i] / w[i] * scale[2] + offset[2]), deepest);
  face.depthOffset = depthOffsetOf(state.depthOffset, slope(determinant(z, y, w), 0),
                                   slope(determinant(x, z, w), 1), atMost(deepest, 1.0f));
  return face;
}

std::array<double, 3> ShapeMaker::outputs(uint32_t row) const {
  const auto& [a, b, c] = source_.vertices;
  return {vertices_->output(row, a), vertices_->output(row, b), vertices_->output(row, c)};
}

// In floats, a far vertex would be as far from one side of the view as from the other.
double ShapeMaker::distanceOf(uint32_t vertex, uint32_t plane) const {
  auto output = [&](uint32_t row) { return vertices_->output(row, source_.vertices[vertex]); };
  if (plane >= kFirstClipDistance)
    return clampTo(output(abi::kClipOutput + plane - kFirstClipDistance), -FLT_MAX, FLT_MAX);
  auto position = [&](uint32_t axis) { return output(abi::kPositionOutput + axis); };
  return distanceTo<double>(plane, draw_->vertices.volume,
                            {position(0), position(1), position(2), position(3)});
}

void ShapeMaker::clip(Clipper& clipper, uint32_t crossed) const {
  for (crossed &= (1 << kClipPlanes) - 1; crossed != 0; crossed &= crossed - 1) {
    uint32_t plane = std::countr_zero(crossed);
    clipper.clip({distanceOf(0, plane), distanceOf(1, plane), distanceOf(2, plane)});
  }
}

ShapeMaker::Point ShapeMaker::pointAt(const Weights& weights) {
  std::array<float, 2> perspective{float(weights[1]), float(weights[2])};
  for (uint32_t i = 0; i < 3; ++i)
    if (weights[(i + 1) % 3] == 0 && weights[(i + 2) % 3] == 0)
      return {source_.vertices[i], perspective, perspective};

  auto position = [&](uint32_t axis) { return float(weigh(weights, outputs(abi::kPositionOutput + axis))); };
  ScreenPosition screen =
      toScreen(draw_->vertices.volume, {position(0), position(1), position(2), position(3)});
  vertices_->corners.push_back({screen.x, screen.y, screen.depth, screen.inverseW});
  Triple w = outputs(abi::kPositionOutput + 3);
  auto linear = [&](uint32_t i) { return float(weights[i] * w[i] * screen.inverseW); };
  return {uint32_t(vertices_->corners.size() - 1), perspective, {linear(1), linear(2)}};
}

ShapeMaker::Point ShapeMaker::moved(Point point, int32_t x, int32_t y, const Face& face) {
  std::vector<Corner>& corners = vertices_->corners;
  Corner from = corners[point.corner];
  point.corner = corners.size();
  corners.push_back({from.x + x, from.y + y, from.depth + face.depthOffset, from.inverseW});
  return point;
}

void ShapeMaker::relate(const Shape& shape, abi::Primitive& primitive) const {
  const Piece& piece = pieces_[shape.piece];
  const auto& [a, b, c] = piece.points;
  const abi::Primitive own = primitive;
  for (uint32_t i = 0; i < 2; ++i) {
    primitive.perspective[i] =
        combine(own.inverseW, own.perspective, {a.perspective[i], b.perspective[i], c.perspective[i]});
    primitive.linear[i] = combine({1, 0, 0}, own.linear, {a.linear[i], b.linear[i], c.linear[i]});
  }
  primitive.isFrontFacing = piece.isFrontFacing.value_or(own.isFrontFacing);
}

}  // namespace rl::raster
