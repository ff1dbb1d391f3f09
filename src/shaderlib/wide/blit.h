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
        texels[run] = sumSquares(layout, source.address, taps);
        continue;
      }
      Taps all = taps;
      extrudeSquare(all, level, z);
      texels[run] = AnyTexels{source}.sum(all);
    }
  });
}

// For a format that is not compressed.
[[gnu::noinline]] inline void loadRow(abi::ImageKind kind, const uint8_t* row, Texel* texels,
                                      uint32_t count) {
  withLayout(kind, [&](const abi::TexelLayout& layout, bool) {
    withSize(layout.size, [&]<uint32_t Size>() {
      uint8_t last[kLanes * Size] = {};
      for (uint32_t done = 0; done < count; done += kLanes) {
        const uint8_t* run = row + done * Size;
        if (count - done < kLanes) run = static_cast<uint8_t*>(std::memcpy(last, run, (count - done) * Size));
        texels[done / kLanes] =
            decode(layout, loadLanes<Size>([&](uint32_t lane) { return run + lane * Size; }));
      }
    });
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

RL_INLINE uint8_t* texelAt(const abi::ImageDescriptor& image, uint32_t x, uint32_t y, uint32_t z) {
  uint32_t index = (z * image.height + y) * image.width + x;
  return reinterpret_cast<uint8_t*>(image.address) + index * formatOf(image.kind).layout.size;
}

inline void blitRows(const Blit& blit, uint32_t firstRow, uint32_t rows, uint32_t slice) {
  const auto& [alongX, alongY, alongZ] = blit.axes;
  // As when a frame goes to a swapchain of another format. Such rows need no gathers.
  bool readsWholeRows =
      alongX.step == 1 && !blit.isLinear && formatOf(blit.source.kind).layout.compression == None;
  Span z = spanOf(alongZ, slice, blit.source.depth, blit.isLinear);
  for (uint32_t strip = 0; strip < alongX.count; strip += kStripRuns * kLanes) {
    uint32_t columns = atMost(alongX.count - strip, kStripRuns * kLanes);
    uint32_t runs = (columns + kLanes - 1) / kLanes;
    Span x[kStripRuns];
    for (uint32_t run = 0; run < runs; ++run)
      x[run] = spanOf(alongX, strip + run * kLanes + kLaneNumbers, blit.source.width, blit.isLinear);
    for (uint32_t row = firstRow; row < firstRow + rows; ++row) {
      Texel texels[kStripRuns];
      Span y = spanOf(alongY, row, blit.source.height, blit.isLinear);
      if (readsWholeRows)
        loadRow(blit.source.kind, texelAt(blit.source, x[0].index[0][0], y.index[0][0], z.index[0][0]),
                texels, columns);
      else
        filterRow(blit, x, y, z, texels, runs);
      storeRow(blit.target.kind, texels,
               texelAt(blit.target, alongX.begin + strip, alongY.begin + row, alongZ.begin + slice), columns);
    }
  }
}

}  // namespace rl::shaderlib::inline RL_BUILD
