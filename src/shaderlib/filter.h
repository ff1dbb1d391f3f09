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

// Integers are never blended: they come from the first tap.
[[gnu::noinline]] inline Texel sumAnyTaps(abi::ImageKind kind, const Pointers& address, const Taps& taps) {
  return withLayout(kind, [&](const abi::TexelLayout& layout, bool isConstant) {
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

// The same for one or four taps and a constant layout that is neither compressed nor of integers.
RL_INLINE Texel sumSquare(const abi::TexelLayout& layout, const Pointers& address, const Taps& taps) {
  Texel sum = emptySum();
  auto add = [&](uint32_t tap, const Words& words) __attribute__((always_inline)) {
    addTap(sum, layout, taps.weight[tap], decode(layout, words));
  };
  if (taps.count == 1) {
    add(0, loadEach(address, taps.position[0], layout.size));
    return sum;
  }
  // Away from the image's edges, one load brings two neighbours.
  bool areNeighbours = layout.size <= 8 && !any(taps.position[1] - taps.position[0] != layout.size);
  RL_UNROLL for (uint32_t tap = 0; tap < 4; tap += 2) {
    Words left, right;
    if (areNeighbours) {
      left = loadEach(address, taps.position[tap], 2 * layout.size);
      right = {left.word[layout.size / 4] >> layout.size % 4 * 8, left.word[3]};
    } else {
      left = loadEach(address, taps.position[tap], layout.size);
      right = loadEach(address, taps.position[tap + 1], layout.size);
    }
    add(tap, left);
    add(tap + 1, right);
  }
  return sum;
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
    return isConstant ? sumSquare(known, image.address, taps) : AnyTexels{image}.sum(taps);
  }
};

// Vulkan's "Depth Compare Operation": replaces a texel's depth by 1 if the reference passes, or else by 0.
struct DepthTest {
  uint32_t comparison;
  Real reference;

  RL_INLINE Texel operator()(Texel texel) const {
    Real depth = floatOf(texel.channel[0]);
    Word outcome = pick(reference < depth, uint32_t{abi::kPassLess},
                        pick(reference == depth, uint32_t{abi::kPassEqual}, uint32_t{abi::kPassGreater}));
    texel.channel[0] = pick((outcome & comparison) != 0, bitsOf(1.0f), 0u);
    return texel;
  }
};

}  // namespace rl::shaderlib::inline RL_BUILD
