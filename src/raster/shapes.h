// Turns primitives into the shapes that are rasterised: clips them, and widens lines and points.
#pragma once

#include <vector>

#include "raster/clipper.h"
#include "raster/prepared_draw.h"

namespace rl::raster {

// What the steps before rasterisation need of the vertices of one job.
struct ShadedVertices {
  // With room for the kernels' last vector.
  static constexpr uint32_t kCapacity = kStretchLength + 2 * abi::kBatchLanes;

  // From abi::kPositionOutput on, and only the rows that are needed.
  const float& output(uint32_t row, uint32_t vertex) const {
    return outputs[row - abi::kPositionOutput][vertex];
  }

  float outputs[abi::kVertexOutputs - abi::kPositionOutput][kCapacity];
  uint32_t codes[kCapacity];
  std::vector<Corner> corners;  // theirs, and then those that shapes add
};

class ShapeMaker {
 public:
  // Starts afresh.
  void begin(const PreparedDraw& draw, ShadedVertices& vertices);

  // Returns whether any of it is left after clipping.
  bool add(const AssembledPrimitive& primitive, uint32_t number) {
    const auto& [a, b, c] = primitive.vertices;
    const uint32_t* codes = vertices_->codes;
    uint32_t crossed = codes[a] | codes[b] | codes[c];
    if (crossed == 0 && isFilled_) [[likely]] {
      shapes_.push_back({{a, b, c}, number, Shape::kWhole});
      return true;
    }
    return (codes[a] & codes[b] & codes[c]) == 0 && !(crossed >> kNotFinite) &&
           addInPieces(primitive, number);
  }

  std::span<const Shape> shapes() const { return shapes_; }

  // Makes the planes of a piece's primitive weigh the vertices of its source.
  void relate(const Shape& shape, abi::Primitive& primitive) const;

 private:
  // A corner, and what the source's second and third vertices weigh there.
  struct Point {
    uint32_t corner;
    std::array<float, 2> perspective, linear;
  };

  struct Piece {
    Point points[3];
    std::optional<bool> isFrontFacing;  // unless the shape's own winding tells
  };

  // What the lines or points of a triangle inherit from it.
  struct Face {
    bool isFront = true;
    float depthOffset = 0;
  };

  bool addInPieces(const AssembledPrimitive& primitive, uint32_t number);
  void addTriangle();
  void addLine(uint32_t from, uint32_t to, const Face& face);
  void addPoint(uint32_t vertex, const Face& face);
  void addPiece(const Piece& piece);

  Face faceOfTriangle() const;
  std::array<double, 3> outputs(uint32_t row) const;
  uint32_t codeOf(uint32_t vertex) const { return vertices_->codes[source_.vertices[vertex]]; }
  double distanceOf(uint32_t vertex, uint32_t plane) const;
  void clip(Clipper& clipper, uint32_t crossed) const;
  Point pointAt(const Weights& weights);
  Point moved(Point point, int32_t x, int32_t y, const Face& face);

  const PreparedDraw* draw_ = nullptr;
  ShadedVertices* vertices_ = nullptr;
  bool isFilled_ = false;
  AssembledPrimitive source_{};
  uint32_t sourceNumber_ = 0;
  std::vector<Shape> shapes_;
  std::vector<Piece> pieces_;
};

}  // namespace rl::raster
