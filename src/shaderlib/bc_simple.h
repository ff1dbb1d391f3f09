// One texel of a block of BC1 to BC5, after the chapters "S3TC" and "RGTC" of Khronos's Data Format
// Specification. Texels are numbered row by row, and are interpolated at full precision.
#pragma once

#include "shaderlib/texel.h"

namespace rl::shaderlib::inline RL_BUILD {

// A table of up to eight values below 16, which a shift looks up in every lane at once.
class Nibbles {
 public:
  template <class... Values>
  consteval explicit Nibbles(Values... values) {
    uint32_t shift = 0;
    ((bits_ |= static_cast<uint32_t>(values) << shift, shift += 4), ...);
  }

  RL_INLINE Word operator[](Word index) const { return Word(bits_) >> (index << 2) & 15; }

 private:
  uint32_t bits_ = 0;
};

// Only BC1 has the mode with three colours and transparent black.
RL_INLINE Texel decodeColorBlock(Word endpoints, Word indices, Word texel, bool hasThreeColorMode) {
  Word first = endpoints & 0xffff, second = endpoints >> 16;
  Word index = indices >> (texel << 1) & 3;
  if (hasThreeColorMode) index += pick(first <= second, 4u, 0u);
  // In sixths. Green moves to the high half, which gives each channel room for its product.
  constexpr Nibbles kFirstWeight(6, 0, 4, 2, 6, 0, 3, 0), kSecondWeight(0, 6, 2, 4, 0, 6, 3, 0);
  auto spread = [](Word color) { return (color | color << 16) & 0x07e0f81f; };
  Word sums = spread(first) * kFirstWeight[index] + spread(second) * kSecondWeight[index];
  auto channel = [](Word sum, float largest) { return bitsOf(toReal(sum) / (6 * largest)); };
  return {channel(sums >> 11 & 255, 31), channel(sums >> 21, 63), channel(sums & 255, 31),
          pick(index == 7, 0u, bitsOf(1.0f))};
}

// The alpha of BC2.
RL_INLINE Word decodeExplicitAlpha(Word low, Word high, Word texel) {
  return bitsOf(normalize(Int(pick(texel < 8, low, high) >> (texel << 2 & 31) & 15), 15));
}

// The alpha of BC3, and a channel of BC4 or BC5.
RL_INLINE Word decodeRamp(Word low, Word high, Word texel, bool isSigned) {
  auto endpoint = [&](Word byte) { return toReal(isSigned ? signExtend(byte, 8) : Int(byte & 255)); };
  Real first = endpoint(low), second = endpoint(low >> 8);
  Word half = pick(texel < 8, low >> 16 | high << 16, high >> 8);
  Word index = half >> (texel & 7) * 3 & 7;

  Mask hasLimits = first <= second;
  Real steps = pick(hasLimits, 5.0f, 7.0f);
  Real weight = pick(index == 1, steps, atLeast(toReal(index) - 1, 0.0f));
  Real sum = fused(atLeast(first, -127.0f), steps - weight, atLeast(second, -127.0f) * weight);
  Real limit = pick(index == 7, 1.0f, isSigned ? -1.0f : 0.0f);
  return bitsOf(pick(hasLimits && index > 5, limit, sum / (steps * (isSigned ? 127.0f : 255.0f))));
}

}  // namespace rl::shaderlib::inline RL_BUILD
