// Finds the samples that a primitive covers, in exact arithmetic and by the top-left rule.
#pragma once

#include "raster/wide/vectors.h"

namespace rl::raster::inline RL_BUILD {

using Int4 = Vector<int32_t, 4>;

constexpr uint32_t kQuadLanes = 15 * abi::kEverySample;

// Four functions of a pixel's distance from an origin. A sample is covered where none is negative.
template <uint32_t Samples>
struct Edges {
  Int4 perX, perY, atOrigin[Samples];

  RL_INLINE Edges(const Primitive& primitive, int32_t originX, int32_t originY) {
    using Double4 = Vector<double, 4>;
    auto exact = [](Int4 value) { return __builtin_convertvector(value, Double4); };
    Int4 x = load<Int4>(primitive.outlineX), y = load<Int4>(primitive.outlineY);
    perX = y - y.yzwx;
    perY = x.yzwx - x;
    Int4 ownsItsSamples = (perX > 0) | ((perX == 0) & (perY >= 0));
    RL_UNROLL for (uint32_t sample = 0; sample < Samples; ++sample) {
      Int4 toX = originX * kSubPixels + int32_t(sampleX(Samples, sample) * kSubPixels) - x;
      Int4 toY = originY * kSubPixels + int32_t(sampleY(Samples, sample) * kSubPixels) - y;
      Double4 value = exact(perX) * exact(toX) + exact(perY) * exact(toY) + exact(~ownsItsSamples);
      // Steps of whole pixels leave the low bits alone, and within a tile the limit keeps the sign.
      value = __builtin_elementwise_floor(value * (1.0 / kSubPixels));
      atOrigin[sample] =
          __builtin_convertvector(clampTo(value, Double4(-kEdgeLimit), Double4(kEdgeLimit)), Int4);
    }
  }

  // Whether one function is negative in all of a box at the origin.
  RL_INLINE bool exclude(int32_t width, int32_t height) const {
    Int4 rise = most(perX, Int4(0)) * (width - 1) + most(perY, Int4(0)) * (height - 1), signs = -1;
    RL_UNROLL for (Int4 value : atOrigin)
      signs &= value + rise;
    return __builtin_reduce_or(signs) < 0;
  }

  RL_INLINE bool include(int32_t width, int32_t height) const {
    Int4 fall = least(perX, Int4(0)) * (width - 1) + least(perY, Int4(0)) * (height - 1), signs = 0;
    RL_UNROLL for (Int4 value : atOrigin)
      signs |= value + fall;
    return __builtin_reduce_or(signs) >= 0;
  }
};

RL_INLINE Quad* fill(const Primitive& primitive, Box box, uint32_t coverage, Quad* quads) {
  using Bits = Vector<uint64_t, 2>;
  static_assert(offsetof(Quad, x) == sizeof(uint64_t));
  constexpr Bits kStep{0, 2};
  for (int32_t y = box.top; y < box.bottom; y += 2) {
    Quad first{&primitive, uint16_t(box.left), uint16_t(y), coverage};
    Bits quad = load<Bits>(&first);
    _Pragma("clang loop unroll_count(4)") for (int32_t x = box.left; x < box.right; x += 2, quad += kStep)
        store(quads++, quad);
  }
  return quads;
}

// Tests two quads at once, and keeps those that are hit without a branch.
template <uint32_t Samples, uint32_t EdgeCount>
RL_INLINE Quad* scan(const Edges<Samples>& edges, const Primitive& primitive, Box box, uint32_t allowed,
                     Quad* quads) {
  constexpr Int kLaneX{0, 1, 0, 1, 2, 3, 2, 3}, kLaneY{0, 0, 1, 1, 0, 0, 1, 1};
  int32_t left = box.left & ~1, top = box.top & ~1;
  Int atRow[EdgeCount];
  RL_UNROLL for (uint32_t i = 0; i < EdgeCount; ++i)
    atRow[i] = edges.perX[i] * kLaneX + (edges.perY[i] & -kLaneY);
  for (int32_t y = top; y < box.bottom; y += 2) {
    Int outsideRow = (y + kLaneY - box.top) | (box.bottom - 1 - y - kLaneY);
    Int laneX = left + kLaneX, at[EdgeCount];
    RL_UNROLL for (uint32_t i = 0; i < EdgeCount; ++i) {
      at[i] = atRow[i];
      atRow[i] += 2 * Int(edges.perY[i]);
    }
    for (int32_t x = left; x < box.right; x += 4, laneX += 4) {
      Int outsideBox = outsideRow | (laneX - box.left) | (box.right - 1 - laneX);
      uint32_t missed = 0;
      RL_UNROLL for (uint32_t sample = 0; sample < Samples; ++sample) {
        Int outside = outsideBox;
        RL_UNROLL for (uint32_t i = 0; i < EdgeCount; ++i)
          outside |= at[i] + edges.atOrigin[sample][i];
        missed |= laneBitsOf(outside) << kLanes * sample;
      }
      RL_UNROLL for (uint32_t i = 0; i < EdgeCount; ++i)
        at[i] += 4 * Int(edges.perX[i]);
      RL_UNROLL for (uint32_t half = 0; half < 2; ++half) {
        uint32_t coverage = ~missed >> 4 * half & allowed;
        *quads = {&primitive, uint16_t(x + 2 * half), uint16_t(y), coverage};
        quads += coverage != 0;
      }
    }
  }
  return quads;
}

template <uint32_t Samples, uint32_t EdgeCount>
RL_INLINE Quad* findQuads(const Primitive& primitive, Box box, uint32_t allowed, Quad* quads) {
  constexpr int32_t kLargeBox = 256;  // pixels
  int32_t left = box.left & ~1, top = box.top & ~1, width = box.right - left, height = box.bottom - top;
  Edges<Samples> edges(primitive, left, top);
  if (width * height >= kLargeBox) {
    if (edges.exclude(width, height)) return quads;
    bool hasWholeQuads = ((box.left | box.top | box.right | box.bottom) & 1) == 0;
    if (hasWholeQuads && edges.include(width, height)) return fill(primitive, box, allowed, quads);
  }
  return scan<Samples, EdgeCount>(edges, primitive, box, allowed, quads);
}

inline Quad* cover(const CoverageState& state, const Primitive& primitive, const Box& box, Quad* quads) {
  uint32_t allowed = state.allowed & kQuadLanes;
  Quad* end = state.samples > 1    ? findQuads<abi::kSampleCount, 4>(primitive, box, allowed, quads)
              : state.hasFourEdges ? findQuads<1, 4>(primitive, box, allowed, quads)
                                   : findQuads<1, 3>(primitive, box, allowed, quads);
  // An odd quad gets an empty twin.
  ptrdiff_t isOdd = (end - quads) & 1;
  *end = {&primitive, end[-isOdd].x, end[-isOdd].y, 0};
  return end + isOdd;
}

inline void pairQuads(const Quad* quads, uint32_t count, abi::FragmentBatch* batches, uint32_t* live) {
  static_assert(offsetof(abi::FragmentBatch, y) == offsetof(abi::FragmentBatch, x) + 2 * sizeof(int32_t));
  for (size_t i = 0; i < count; ++i, quads += 2) {
    Vector<uint32_t, 2> places{load<uint32_t>(&quads[0].x), load<uint32_t>(&quads[1].x)};
    uint32_t coverage = quads[0].coverage | quads[1].coverage << 4;
    batches[i].primitive = quads[0].primitive;
    store(reinterpret_cast<uint8_t*>(batches + i) + offsetof(abi::FragmentBatch, x),
          __builtin_convertvector(__builtin_bit_cast(Vector<uint16_t, 4>, places).xzyw, Int4));
    batches[i].coverage = live[i] = coverage;
    batches[i].sample = 0;
  }
}

}  // namespace rl::raster::inline RL_BUILD
