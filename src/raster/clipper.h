// Clips a triangle or a line. A vertex that this makes is a weighted sum of the first ones.
#pragma once

#include <array>
#include <span>

#include "raster/records.h"

namespace rl::raster {

using Weights = std::array<double, 3>;
using Distances = std::array<double, 3>;  // of the first vertices from a plane; negative outside

inline double weigh(const Weights& weights, const std::array<double, 3>& values) {
  return weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2];
}

class Clipper {
 public:
  // A triangle, or a line from one of its vertices to another.
  Clipper() : points_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, size_(3) {}
  Clipper(uint32_t from, uint32_t to) : size_(2), isLine_(true) { points_[0][from] = points_[1][to] = 1; }

  void clip(const Distances& distances);

  // None if nothing is left.
  std::span<const Weights> points() const { return {points_.data(), size_}; }

 private:
  using Points = std::array<Weights, 3 + kClipPlanes>;

  Points points_{};
  size_t size_;
  bool isLine_ = false;
};

}  // namespace rl::raster
