// Vulkan's "Image Copies With Scaling". The source's texels along x are found once for many rows.
#pragma once

#include "shaderlib/filter.h"

namespace rl::shaderlib::inline RL_BUILD {

// The source's texels for some of the target's, which are numbered from the blit's first.
RL_INLINE Span spanOf(const BlitAxis& axis, Word numbers, Word side, bool isLinear) {
  Real coordinate = __builtin_convertvector(
      axis.start + __builtin_convertvector(Int(numbers), Vector<double>) * axis.step, Real);
  return wrap(texelsAt(coordinate, 1, Mask(-int32_t{isLinear})), side, abi::kClampToEdge, false);
}

[[gnu::noinline]] inline void storeRun(const Images& target, Word position, const Texel& texel, Mask lanes) {
  auto store = [&](const abi::TexelLayout& layout) {
    storeEach(target.address, position, layout.size, encode(layout, texel), lanes);
  };
  withLayout(target.kind(), store, store);
}

inline void blitRows(const Blit& blit, uint32_t firstRow, uint32_t rows, uint32_t slice) {
  constexpr uint32_t kRuns = 128;  // of kLanes columns each, in one strip
  const auto& [alongX, alongY, alongZ] = blit.axes;
  Images source(everyLane(&blit.source), Mask(-1)), target(everyLane(&blit.target), Mask(-1));
  Level from(source, formatOf(source.kind()).layout, 0), to(target, formatOf(target.kind()).layout, 0);
  bool isVolume = blit.source.depth > 1;
  Span z = spanOf(alongZ, slice, blit.source.depth, blit.isLinear);
  Taps taps;
  taps.count = !blit.isLinear ? 1 : isVolume ? 8 : 4;

  for (uint32_t strip = 0; strip < alongX.count; strip += kRuns * kLanes) {
    uint32_t runs = atMost((alongX.count - strip + kLanes - 1) / kLanes, kRuns);
    auto columnsOf = [&](uint32_t run) { return strip + run * kLanes + kLaneNumbers; };
    Span x[kRuns];
    for (uint32_t run = 0; run < runs; ++run)
      x[run] = spanOf(alongX, columnsOf(run), from.width, blit.isLinear);
    for (uint32_t row = firstRow; row < firstRow + rows; ++row) {
      Span y = spanOf(alongY, row, from.height, blit.isLinear);
      Word start = to.slice(alongZ.begin + slice) + to.row(alongY.begin + row);
      for (uint32_t run = 0; run < runs; ++run) {
        spanSquare(taps, from, 0, x[run], y);
        if (isVolume) extrudeSquare(taps, from, z);
        storeRun(target, start + to.column(alongX.begin + columnsOf(run)), sumTaps(source, taps),
                 columnsOf(run) < alongX.count);
      }
    }
  }
}

}  // namespace rl::shaderlib::inline RL_BUILD
