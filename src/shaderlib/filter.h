// Weighted sums of texels.
#pragma once

#include "shaderlib/footprint.h"
#include "shaderlib/texel_access.h"

namespace rl::shaderlib::inline RL_BUILD {

// Adding to negative zero changes nothing, not even a sign.
RL_INLINE Texel emptySum() { return {Word(kSignBit), Word(kSignBit), Word(kSignBit), Word(kSignBit)}; }

RL_INLINE Texel accumulated(const Texel& sum, Real weight, const Texel& texel) {
  Texel result;
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i) result.channel[i] =
      bitsOf(fused(weight, floatOf(texel.channel[i]), floatOf(sum.channel[i])));
  return result;
}

// A texel without weight has no effect, even if it is infinite. So no lane's result depends on how many taps
// the others need.
RL_INLINE Texel accumulatedIfWeighted(const Texel& sum, Real weight, const Texel& texel) {
  return blend(weight > 0, accumulated(sum, weight, texel), sum);
}

// Integers are never blended: they come from the first tap.
[[gnu::noinline]] inline Texel sumTaps(const Images& image, const Taps& taps) {
  return withReader(image, [&](const abi::TexelLayout& layout, auto read) {
    if (isInteger(layout.encoding)) return read(taps.position[0]);
    Texel sum = emptySum();
    uint32_t tap = 0;
    RL_ROLLED do {
      Texel texel = read(taps.position[tap]);
      sum = layout.encoding == Float ? accumulatedIfWeighted(sum, taps.weight[tap], texel)
                                     : accumulated(sum, taps.weight[tap], texel);
    }
    while (++tap < taps.count);
    return sum;
  });
}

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
