#include "raster/clipper.h"

#include <algorithm>

namespace rl::raster {
namespace {

// Always goes from the inside out, so that triangles that share an edge cut it at the same point.
Weights crossing(const Weights& inside, const Weights& outside, const Distances& distances) {
  double from = weigh(inside, distances), share = from / (from - weigh(outside, distances));
  Weights result;
  for (size_t i = 0; i < 3; ++i) result[i] = inside[i] + share * (outside[i] - inside[i]);
  return result;
}

}  // namespace

void Clipper::clip(const Distances& distances) {
  Points kept;
  size_t count = 0;
  // Rounding could make a sliver cross a plane more than twice.
  auto keep = [&](const Weights& point) {
    if (count < kept.size()) kept[count++] = point;
  };
  for (size_t i = 0; i < size_; ++i) {
    const Weights &point = points_[i], &next = points_[(i + 1) % size_];
    bool isInside = weigh(point, distances) >= 0, nextIsInside = weigh(next, distances) >= 0;
    if (isInside) keep(point);
    if (isInside != nextIsInside && !(isLine_ && i == 1))
      keep(isInside ? crossing(point, next, distances) : crossing(next, point, distances));
  }
  std::copy_n(kept.begin(), count, points_.begin());
  size_ = count;
}

}  // namespace rl::raster
