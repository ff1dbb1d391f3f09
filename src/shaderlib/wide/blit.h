// Vulkan's "Image Copies With Scaling". The source's texels along x are found once for many rows, and a
// row is filtered before it is stored, so that each loop deals with one format.
#pragma once

#include "shaderlib/filter.h"

namespace rl::shaderlib::inline RL_BUILD {

// The source's texels for some of the target's, which are numbered from the blit's first.
RL_INLINE Span spanOf(const BlitAxis& axis, Word numbers, Word side, bool isLinear) {
  Real coordinate = __builtin_convertvector(
      axis.start + __builtin_convertvector(Int(numbers), Vector<double>) * axis.step, Real);
  return wrap(texelsAt(coordinate, 1, Mask(-int32_t{isLinear})), side, abi::kClampToEdge, false);
}

// A strip of columns has this many runs, each of kLanes texels.
constexpr uint32_t kStripRuns = 64;

[[gnu::noinline]] inline void filterRow(const Blit& blit, const Span* x, const Span& y, const Span& z,
                                        Texel* texels, uint32_t runs) {
  Images source(everyLane(&blit.source));
  bool isVolume = blit.source.depth > 1;
  withLayout(source.kind(), [&](const abi::TexelLayout& layout, bool isConstant) {
    Level level(source, layout, 0);
    for (uint32_t run = 0; run < runs; ++run) {
      Taps taps;
      taps.count = !blit.isLinear ? 1 : isVolume ? 8 : 4;
      spanSquare(taps, level, 0, x[run], y);
      if (isConstant && !isVolume) {
        texels[run] = sumSquare(layout, source.address, taps);
        continue;
      }
      Taps all = taps;
      extrudeSquare(all, level, z);
      texels[run] = AnyTexels{source}.sum(all);
    }
  });
}

// Unlike a shader's store, a blit clamps an integer that does not fit.
RL_INLINE Texel saturated(const abi::TexelLayout& layout, Texel texel) {
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i) {
    uint32_t largest = lowMask(layout.bits[i]);
    auto half = static_cast<int32_t>(largest >> 1);
    if (layout.encoding == Uint) texel.channel[i] = atMost(texel.channel[i], largest);
    if (layout.encoding == Sint) texel.channel[i] = Word(clampTo(Int(texel.channel[i]), -half - 1, half));
  }
  return texel;
}

[[gnu::noinline]] inline void storeRow(abi::ImageKind kind, const Texel* texels, uint8_t* row,
                                       uint32_t count) {
  withLayout(kind, [&](const abi::TexelLayout& layout, bool) {
    withSize(layout.size, [&]<uint32_t Size>() {
      for (uint32_t done = 0; done < count; done += kLanes) {
        uint8_t last[kLanes * Size];
        bool isWhole = count - done >= kLanes;
        packRow<Size>(encode(layout, saturated(layout, texels[done / kLanes])),
                      isWhole ? row + done * Size : last);
        if (!isWhole) std::memcpy(row + done * Size, last, (count - done) * Size);
      }
    });
  });
}

inline void blitRows(const Blit& blit, uint32_t firstRow, uint32_t rows, uint32_t slice) {
  const auto& [alongX, alongY, alongZ] = blit.axes;
  const abi::ImageDescriptor& target = blit.target;
  Span z = spanOf(alongZ, slice, blit.source.depth, blit.isLinear);
  for (uint32_t strip = 0; strip < alongX.count; strip += kStripRuns * kLanes) {
    uint32_t columns = atMost(alongX.count - strip, kStripRuns * kLanes),
             runs = (columns + kLanes - 1) / kLanes;
    Span x[kStripRuns];
    for (uint32_t run = 0; run < runs; ++run)
      x[run] = spanOf(alongX, strip + run * kLanes + kLaneNumbers, blit.source.width, blit.isLinear);
    for (uint32_t row = firstRow; row < firstRow + rows; ++row) {
      Texel texels[kStripRuns];
      filterRow(blit, x, spanOf(alongY, row, blit.source.height, blit.isLinear), z, texels, runs);
      uint32_t index =
          ((alongZ.begin + slice) * target.height + alongY.begin + row) * target.width + alongX.begin + strip;
      storeRow(target.kind, texels,
               reinterpret_cast<uint8_t*>(target.address) + index * formatOf(target.kind).layout.size,
               columns);
    }
  }
}

}  // namespace rl::shaderlib::inline RL_BUILD
