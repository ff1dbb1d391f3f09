// Boxes of pixels, and the tiles that they touch.
#pragma once

#include <algorithm>

#include "raster/records.h"

namespace rl::raster {

inline bool isEmpty(const Box& box) { return box.left >= box.right || box.top >= box.bottom; }

inline Box intersect(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

inline Box unite(const Box& a, const Box& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

// The part that an attachment can have.
inline Box boxOf(const draw::Rect& rect) {
  auto limited = [](int64_t value) { return int32_t(std::clamp<int64_t>(value, 0, draw::kMaxSide)); };
  return {limited(rect.x), limited(rect.y), limited(int64_t{rect.x} + rect.width),
          limited(int64_t{rect.y} + rect.height)};
}

// In columns and rows of tiles, for a box that is not empty.
inline Box tilesOf(const Box& box) {
  auto column = [](uint32_t x) { return int32_t(x / kTileWidth); };
  auto row = [](uint32_t y) { return int32_t(y / kTileHeight); };
  return {column(box.left), row(box.top), column(box.right - 1) + 1, row(box.bottom - 1) + 1};
}

inline uint32_t sizeOf(const Box& box) { return (box.right - box.left) * (box.bottom - box.top); }

// Numbers the tiles up to the far corner of a pass's area.
class TileGrid {
 public:
  explicit TileGrid(const Box& area) : area_(area), tiles_(isEmpty(area) ? Box{} : tilesOf(area)) {}

  uint32_t size() const { return tiles_.right * tiles_.bottom; }

  // Its part of the area.
  Box boxOf(uint32_t tile) const {
    int32_t left = tile % tiles_.right * kTileWidth, top = tile / tiles_.right * kTileHeight;
    return intersect(area_, {left, top, left + kTileWidth, top + kTileHeight});
  }

  void forEachTile(const Box& box, auto use) const {
    Box tiles = tilesOf(box);
    if (sizeOf(tiles) == 1) return use(uint32_t(tiles.top * tiles_.right + tiles.left));
    for (int32_t row = tiles.top; row < tiles.bottom; ++row)
      for (int32_t column = tiles.left; column < tiles.right; ++column)
        use(uint32_t(row * tiles_.right + column));
  }

 private:
  Box area_, tiles_;
};

}  // namespace rl::raster
