#pragma once

#include "raster/records.h"

namespace rl::raster {

// A clear that is carried out tile by tile.
class PreparedClear {
 public:
  PreparedClear(const draw::Targets& targets, const draw::Clear& clear);

  // Empty if there is nothing to clear.
  const Box& box() const { return box_; }
  void apply(const Box& tile) const;

 private:
  static constexpr size_t kLargestTexel = 16;

  draw::Attachment attachment_;
  Box box_{};
  uint32_t firstLayer_ = 0, endLayer_ = 0;
  uint32_t viewMask_;
  uint32_t texelSize_ = 0;
  std::array<std::byte, kTileWidth * kLargestTexel> row_;
};

}  // namespace rl::raster
