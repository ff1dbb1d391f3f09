// What comes before and after a vertex shader.
#pragma once

#include "raster/projection.h"
#include "raster/wide/vectors.h"

namespace rl::raster::inline RL_BUILD {

RL_INLINE void fetchAs(const abi::TexelLayout& layout, AttributeSource source, abi::VertexBlock& block) {
  alignas(16) static constexpr uint8_t kZeros[16] = {};
  const uint32_t* indices = (source.perInstance ? block.instanceIndex : block.vertexIndex).words;
  abi::Row* rows = block.inputs + 4 * source.location;
  for (uint32_t first = 0, count = block.count; first < count; first += kLanes) {
    auto addressOf = [&](uint32_t lane) {
      uint64_t index = indices[first + lane];
      // As numbers, since `first` is null if no buffer is bound.
      const uintptr_t element = reinterpret_cast<uintptr_t>(source.first) + index * source.stride;
      return pick(index < source.count, reinterpret_cast<const uint8_t*>(element), +kZeros);
    };
    Texel texel =
        decode(layout, withSize(layout.size, [&]<uint32_t Size>() { return loadLanes<Size>(addressOf); }));
    RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
      store(rows[i].words + first, texel.channel[i]);
  }
}

inline void fetchAttribute(const AttributeSource& source, abi::VertexBlock& block) {
  if (source.format == kRgba8Unorm) return fetchAs(formatOf(kRgba8Unorm).layout, source, block);
  if (source.format == kRg32Float) return fetchAs(formatOf(kRg32Float).layout, source, block);
  if (source.format == kRgb32Float) return fetchAs(formatOf(kRgb32Float).layout, source, block);
  if (source.format == kRgba32Float) return fetchAs(formatOf(kRgba32Float).layout, source, block);
  fetchAs(formatOf(source.format).layout, source, block);
}

inline void projectVertices(const ViewVolume& sharedVolume, const abi::VertexBlock& block, Corner* corners,
                            uint32_t* codes) {
  const ViewVolume volume = sharedVolume;
  for (uint32_t first = 0; first < block.count; first += kLanes) {
    auto output = [&](uint32_t row) { return load<Real>(block.outputs[row].words + first); };
    Position p{output(abi::kPositionOutput), output(abi::kPositionOutput + 1),
               output(abi::kPositionOutput + 2), output(abi::kPositionOutput + 3)};
    Word code = 0;
    RL_UNROLL for (uint32_t plane = 0; plane < kFirstClipDistance; ++plane)
      code |= Word(distanceTo(plane, volume, p) < 0) & 1u << plane;
    static_assert(abi::kCullOutput - abi::kClipOutput == kFirstCullDistance - kFirstClipDistance);
    for (uint32_t left = volume.planes >> kFirstClipDistance; left != 0; left &= left - 1) {
      uint32_t distance = __builtin_ctz(left);
      code |= Word(output(abi::kClipOutput + distance) < 0) & 1u << (kFirstClipDistance + distance);
    }
    Mask isFinite = p.x * 0 + p.y * 0 + p.z * 0 + p.w * 0 == 0;
    store(codes + first, (code & volume.planes) | (Word(~isFinite) & 1u << kNotFinite));
    ScreenPosition screen = toScreen(volume, p);
    storeLanes({Word(screen.x), Word(screen.y), bitsOf(screen.depth), bitsOf(screen.inverseW)},
               corners + first, sizeof(Corner));
  }
}

inline void interleaveOutputs(const abi::VertexBlock& block, const uint32_t* rows, uint32_t rowCount,
                              uint32_t* records) {
  uint32_t stride = (rowCount + 3) & ~3;
  for (uint32_t word = 0; word < rowCount; word += 4) {
    const uint32_t* from[4];
    RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
      from[i] = block.outputs[rows[atMost(word + i, rowCount - 1)]].words;
    for (uint32_t first = 0, count = block.count; first < count; first += kLanes) {
      Words words;
      RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
        words.word[i] = load<Word>(from[i] + first);
      storeLanes(words, records + first * stride + word, stride * sizeof(uint32_t));
    }
  }
}

}  // namespace rl::raster::inline RL_BUILD
