// Combines the samples of a row of texels.
#pragma once

#include "abi/multisample.h"
#include "shaderlib/wide/blit.h"

namespace rl::shaderlib::inline RL_BUILD {

// Averages each byte without decoding it, and gives the number of texels done.
RL_INLINE uint32_t averageBytes(const Resolve& row) {
  constexpr uint32_t kEvenBytes = 0x00ff00ff, kHalf = 0x00020002;
  static_assert(abi::kSampleCount == 4);
  uint32_t done = 0;
  for (; row.count - done >= kLanes; done += kLanes) {
    Word even = kHalf, odd = kHalf;
    RL_UNROLL for (uint32_t sample = 0; sample < abi::kSampleCount; ++sample) {
      Word word;
      std::memcpy(&word, row.source + sample * row.samplePitch + 4 * done, sizeof word);
      even += word & kEvenBytes;
      odd += word >> 8 & kEvenBytes;
    }
    packRow<4>({(even >> 2 & kEvenBytes) | (odd >> 2 & kEvenBytes) << 8}, row.target + 4 * done);
  }
  return done;
}

RL_INLINE void addSample(Resolve::Mode mode, Texel& result, const Texel& sample, uint32_t index) {
  constexpr float kWeight = 1.0f / abi::kSampleCount;
  if (mode == Resolve::kAverage) {
    RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
      result.channel[i] = bitsOf(
          fused(floatOf(sample.channel[i]), kWeight, floatOf(index == 0 ? Word(0) : result.channel[i])));
  } else {
    Int next = Int(sample.channel[0]), kept = index == 0 ? next : Int(result.channel[0]);
    result = {Word(mode == Resolve::kMin ? atMost(kept, next) : atLeast(kept, next))};
  }
}

inline void resolveRow(const Resolve& row) {
  uint32_t size = formatOf(row.kind).layout.size;
  bool isBytes = (row.kind.flags & (abi::kImageFourBytes | abi::kImageSrgb)) == abi::kImageFourBytes;
  for (uint32_t done = isBytes ? averageBytes(row) : 0; done < row.count; done += kStripRuns * kLanes) {
    uint32_t columns = atMost(row.count - done, kStripRuns * kLanes);
    Texel results[kStripRuns], samples[kStripRuns];
    for (uint32_t sample = 0; sample < abi::kSampleCount; ++sample) {
      loadRow(row.kind, row.source + sample * row.samplePitch + done * size, samples, columns);
      for (uint32_t run = 0; run * kLanes < columns; ++run)
        addSample(row.mode, results[run], samples[run], sample);
    }
    storeRow(row.kind, results, row.target + done * size, columns);
  }
}

}  // namespace rl::shaderlib::inline RL_BUILD
