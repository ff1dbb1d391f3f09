// Weighted sums of texels.
#pragma once

#include "shaderlib/footprint.h"
#include "shaderlib/texel_access.h"

namespace rl::shaderlib::inline RL_BUILD {

// Adding to negative zero changes nothing, not even a sign.
RL_INLINE Texel emptySum() { return {Word(kSignBit), Word(kSignBit), Word(kSignBit), Word(kSignBit)}; }

RL_INLINE Texel accumulated(const Texel& sum, Real weight, const Texel& texel) {
  Texel result;
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    result.channel[i] = bitsOf(fused(weight, floatOf(texel.channel[i]), floatOf(sum.channel[i])));
  return result;
}

// A texel without weight has no effect, even if it is infinite. So no lane's result depends on how many taps
// the others need.
RL_INLINE Texel accumulatedIfWeighted(const Texel& sum, Real weight, const Texel& texel) {
  return blend(weight > 0, accumulated(sum, weight, texel), sum);
}

RL_INLINE void addTap(Texel& sum, const abi::TexelLayout& layout, Real weight, const Texel& texel) {
  sum =
      layout.encoding == Float ? accumulatedIfWeighted(sum, weight, texel) : accumulated(sum, weight, texel);
}

// Calls `use(tap, texel)` for four taps. The layout is a constant, and is not compressed.
RL_INLINE void readSquare(const abi::TexelLayout& layout, const Pointers& address, const Word* position,
                          auto use) {
  // Away from the image's edges, one load brings two neighbours.
  bool areNeighbours = layout.size <= 8 && !any(position[1] - position[0] != layout.size ||
                                                position[3] - position[2] != layout.size);
  RL_UNROLL for (uint32_t tap = 0; tap < 4; tap += 2) {
    Words left, right;
    if (areNeighbours) {
      left = loadEach(address, position[tap], 2 * layout.size);
      right = {left.word[layout.size / 4] >> layout.size % 4 * 8, left.word[3]};
    } else {
      left = loadEach(address, position[tap], layout.size);
      right = loadEach(address, position[tap + 1], layout.size);
    }
    [[clang::always_inline]] use(tap, decode(layout, left));
    [[clang::always_inline]] use(tap + 1, decode(layout, right));
  }
}

// For a constant layout that is neither compressed nor of integers.
RL_INLINE Texel sumSquares(const abi::TexelLayout& layout, const Pointers& address, const Taps& taps) {
  Texel sum = emptySum();
  if (taps.count == 1) {
    addTap(sum, layout, taps.weight[0], readTexel(layout, address, taps.position[0]));
    return sum;
  }
  uint32_t first = 0;
  RL_ROLLED do {
    readSquare(layout, address, taps.position + first, [&](uint32_t tap, const Texel& texel) {
      addTap(sum, layout, taps.weight[first + tap], texel);
    });
  } while ((first += 4) < taps.count);
  return sum;
}

// Integers are never blended: they come from the first tap.
[[gnu::noinline]] inline Texel sumAnyTaps(abi::ImageKind kind, const Pointers& address, const Taps& taps) {
  return withLayout(kind, [&](const abi::TexelLayout& layout, bool isConstant) {
    if (isConstant && kLanes > 1) return sumSquares(layout, address, taps);
    Texel sum = emptySum();
    uint32_t tap = 0;
    RL_ROLLED do {
      Texel texel = isConstant || kLanes > 1 ? readTexel(layout, address, taps.position[tap])
                                             : readByCall(layout, address, taps.position[tap]);
      if (isInteger(layout.encoding)) return texel;
      addTap(sum, layout, taps.weight[tap], texel);
    } while (++tap < taps.count);
    return sum;
  });
}

RL_INLINE Word channelOf(const Texel& texel, uint32_t channel) {
  const Word* all = texel.channel;
  return channel == 0 ? all[0] : channel == 1 ? all[1] : channel == 2 ? all[2] : all[3];
}

// One channel of each of four taps. The layout is a constant, and is not compressed.
RL_INLINE Words channelOfSquare(const abi::TexelLayout& layout, const Pointers& address, const Word* position,
                                uint32_t channel) {
  Words values;
  if (layout.size == 16) {  // each channel is a word of its own
    RL_UNROLL for (uint32_t tap = 0; tap < 4; ++tap)
      values.word[tap] = loadEach(address, position[tap] + 4 * channel, 4).word[0];
    return values;
  }
  readSquare(layout, address, position,
             [&](uint32_t tap, const Texel& texel) { values.word[tap] = channelOf(texel, channel); });
  return values;
}

// The same for any image.
RL_INLINE Words channelOfSquare(const Images& image, const Word* position, uint32_t channel) {
  auto read = [&](const abi::TexelLayout& layout, bool isConstant) {
    if (isConstant) return channelOfSquare(layout, image.address, position, channel);
    Words values;
    RL_ROLLED for (uint32_t tap = 0; tap < 4; ++tap)
      values.word[tap] = channelOf(readByCall(layout, Pointers(image.address), position[tap]), channel);
    return values;
  };
  return kLanes > 1 ? withLayout(image.kind(), read) : read(formatOf(image.kind()).layout, false);
}

RL_INLINE Texel inOrderOfGather(const Words& square) {
  return {square.word[2], square.word[3], square.word[1], square.word[0]};
}

// Images of any kind.
struct AnyTexels {
  const Images& image;

  RL_INLINE const abi::TexelLayout& layout() const { return formatOf(image.kind()).layout; }
  RL_INLINE Texel sum(const Taps& taps) const {
    return copyOf(sumAnyTaps(image.kind(), Pointers(image.address), taps));
  }
};

// Flat images of a layout that `withLayout` gave.
struct FlatTexels {
  const Images& image;
  const abi::TexelLayout& known;
  bool isConstant;

  RL_INLINE const abi::TexelLayout& layout() const { return known; }
  RL_INLINE Texel sum(const Taps& taps) const {
    return isConstant ? sumSquares(known, image.address, taps) : AnyTexels{image}.sum(taps);
  }
};

// Vulkan's "Depth Compare Operation": 1 if the reference passes, or else 0.
struct DepthTest {
  uint32_t comparison;
  Real reference;

  RL_INLINE Word operator()(Word depthBits) const {
    Real depth = floatOf(depthBits);
    Word outcome = pick(reference < depth, uint32_t{abi::kPassLess},
                        pick(reference == depth, uint32_t{abi::kPassEqual}, uint32_t{abi::kPassGreater}));
    return pick((outcome & comparison) != 0, bitsOf(1.0f), 0u);
  }
};

}  // namespace rl::shaderlib::inline RL_BUILD
