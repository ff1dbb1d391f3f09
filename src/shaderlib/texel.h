// Conversion between a texel in memory and four words, by the rules of Vulkan's "Fixed-Point Data
// Conversions" and "Image Operations". With a constant layout, all but a few instructions fold away.
#pragma once

#include "abi/image.h"
#include "shaderlib/exponential.h"
#include "shaderlib/lane_memory.h"

namespace rl::shaderlib::inline RL_BUILD {

// The bits of floats, or integers for an integer format.
struct Texel {
  Word channel[4];
};

// For the result of a real call. What such a call takes or gives is a copy, since a variable whose address
// escapes on one path stays in memory on all.
RL_INLINE Texel copyOf(const Texel& texel) {
  return {texel.channel[0], texel.channel[1], texel.channel[2], texel.channel[3]};
}

RL_INLINE Texel blend(Mask condition, const Texel& ifTrue, const Texel& ifFalse) {
  Texel texel;
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    texel.channel[i] = pick(condition, ifTrue.channel[i], ifFalse.channel[i]);
  return texel;
}

RL_INLINE bool isInteger(abi::Encoding encoding) {
  return encoding == abi::Encoding::Uint || encoding == abi::Encoding::Sint;
}

RL_INLINE uint32_t oneIn(abi::Encoding encoding) { return isInteger(encoding) ? 1 : bitsOf(1.0f); }

// A grey in the format's channels. Absent ones read as 0, and absent alpha as 1.
RL_INLINE Texel greyIn(const abi::TexelLayout& layout, bool isWhite, bool isOpaque) {
  uint32_t one = oneIn(layout.encoding);
  auto grey = [&](uint32_t i) { return Word(isWhite && layout.bits[i] != 0 ? one : 0); };
  return {grey(0), grey(1), grey(2), Word(isOpaque || layout.bits[3] == 0 ? one : 0)};
}

RL_INLINE Texel zeroIn(const abi::TexelLayout& layout) { return greyIn(layout, false, false); }

// For 1 to 32 bits.
RL_INLINE uint32_t lowMask(uint32_t bits) { return ~0u >> (-bits & 31); }

RL_INLINE Int signExtend(Word field, Word bits) { return Int(field << (-bits & 31)) >> Int(-bits & 31); }

RL_INLINE Real normalize(Int value, uint32_t largest) {
  return toReal(value) * (1 / static_cast<float>(static_cast<int32_t>(largest)));
}

// NaN gives 0.
RL_INLINE Word quantize(Real value, bool isSigned, uint32_t largest) {
  Real limited =
      isSigned ? clampTo(pick(value == value, value, 0.0f), -1.0f, 1.0f) : clampTo(value, 0.0f, 1.0f);
  auto scale = static_cast<float>(largest);
  // The rounder has room for 22 bits.
  if (largest >= 1 << 22) return Word(toInt(__builtin_elementwise_roundeven(limited * scale)));
  return bitsOf(fused(limited, scale, kRounder)) - bitsOf(kRounder);
}

// Within a fiftieth of the step between two 8-bit codes, and exact at both ends.
RL_INLINE Real srgbToLinear(Real x) {
  Real curve =
      polynomial(x, 0.0009433f, 0.0319221243f, 0.527000189f, 0.640532792f, -0.270219117f, 0.0698206946f);
  return pick(x <= 0.04045f, x * (1 / 12.92f), curve);
}

// Within a four-hundredth of the step between two 8-bit codes.
RL_INLINE Real linearToSrgb(Real x) {
  Real root = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(clampTo(x, 0.0f, 1.0f)));
  return pick(
      x > 0.0031308f,
      polynomial(root, -0.0616297056f, 0.164974f, 1.244214f, -0.557555649f, 0.272752244f, -0.0627589915f),
      x * 12.92f);
}

RL_INLINE void linearizeColor(Texel& texel) {
  RL_UNROLL for (uint32_t i = 0; i < 3; ++i)
    texel.channel[i] = bitsOf(srgbToLinear(floatOf(texel.channel[i])));
}

// Floats of 11 and 10 bits are halves with no sign and a shorter fraction. Rounds to nearest even.
RL_INLINE Word narrowToSmallFloat(Word bits, uint32_t fractionBits) {
  constexpr uint32_t kRebias = (127 - 15) << 23;
  uint32_t dropped = 23 - fractionBits;
  uint32_t infinity = 31 << fractionBits;
  Word size = bits & ~kSignBit;
  float denormalRounder = powerOfTwo(9 - static_cast<int32_t>(fractionBits));
  Word denormal = bitsOf(floatOf(size) + denormalRounder) - bitsOf(denormalRounder);
  Word normal = (size - kRebias + lowMask(dropped - 1) + (size >> dropped & 1)) >> dropped;
  Word limit = pick(size == bitsOf(kInfinity), infinity, infinity - 1);
  Word result = pick(size < bitsOf(0x1p-14f), denormal, atMost(normal, limit));
  return pick(size > bitsOf(kInfinity), infinity | infinity >> 1, pick(bits >= kSignBit, 0u, result));
}

// Three mantissas of nine bits, and above them an exponent.
constexpr uint32_t kSharedExponentShift = 27;
constexpr int32_t kSharedExponentBias = 15 + 9;

RL_INLINE Word packSharedExponent(const Texel& texel) {
  auto limited = [&](int i) { return clampTo(floatOf(texel.channel[i]), 0.0f, 0x1.ffp15f); };
  Real largest = atLeast(atLeast(limited(0), limited(1)), atLeast(limited(2), 0x1p-16f));
  // Rounding the largest to nine bits may carry into its exponent.
  Int exponent = Int((bitsOf(largest) + (1 << 14)) >> 23) - (127 - 16);
  auto mantissa = [&](int i) {
    return Word(toInt(fused(limited(i), powerOfTwo(kSharedExponentBias - exponent), 0.5f))) << 9 * i;
  };
  return mantissa(0) | mantissa(1) | mantissa(2) | Word(exponent) << kSharedExponentShift;
}

// Leaves sRGB curved.
RL_INLINE Word decodeChannel(const abi::TexelLayout& layout, uint32_t channel, Word word) {
  uint32_t bits = layout.bits[channel];
  Word field = word >> (layout.shift[channel] & 31) & lowMask(bits);
  switch (layout.encoding) {
    case abi::Encoding::Unorm:
    case abi::Encoding::Srgb:
      return bitsOf(normalize(Int(field), lowMask(bits)));
    case abi::Encoding::Snorm:
      return bitsOf(atLeast(normalize(signExtend(field, bits), lowMask(bits) >> 1), -1.0f));
    case abi::Encoding::Sint:
      return Word(signExtend(field, bits));
    case abi::Encoding::Float:
      return bits == 32 ? field : bitsOf(widenHalf(bits == 16 ? field : field << (15 - bits)));
    case abi::Encoding::SharedExponent:
      return bitsOf(toReal(field) * powerOfTwo(Int(word >> kSharedExponentShift) - kSharedExponentBias));
    default:
      return field;
  }
}

// Integers that do not fit lose their high bits.
RL_INLINE Word encodeChannel(const abi::TexelLayout& layout, uint32_t channel, Word value) {
  uint32_t bits = layout.bits[channel];
  switch (layout.encoding) {
    case abi::Encoding::Unorm:
    case abi::Encoding::Srgb: {
      bool curved = layout.encoding == abi::Encoding::Srgb && channel < 3;
      return quantize(curved ? linearToSrgb(floatOf(value)) : floatOf(value), false, lowMask(bits));
    }
    case abi::Encoding::Snorm:
      return quantize(floatOf(value), true, lowMask(bits) >> 1) & lowMask(bits);
    case abi::Encoding::Float:
      if (bits == 32) return value;
      return bits == 16 ? narrowToHalf(floatOf(value)) : narrowToSmallFloat(value, bits - 5);
    default:
      return value & lowMask(bits);
  }
}

RL_INLINE Texel decode(const abi::TexelLayout& layout, const Words& words) {
  Texel texel = zeroIn(layout);
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    if (layout.bits[i] != 0) texel.channel[i] = decodeChannel(layout, i, words.word[layout.shift[i] / 32]);
  if (layout.encoding == abi::Encoding::Srgb) linearizeColor(texel);
  return texel;
}

RL_INLINE Words encode(const abi::TexelLayout& layout, const Texel& texel) {
  if (layout.encoding == abi::Encoding::SharedExponent) return {packSharedExponent(texel)};
  Words words{};
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    if (layout.bits[i] != 0)
      words.word[layout.shift[i] / 32] |= encodeChannel(layout, i, texel.channel[i])
                                          << (layout.shift[i] & 31);
  return words;
}

// What `decode` gives for an image with abi::kImageFourBytes, in far less code than an unknown layout takes.
RL_INLINE Texel decodeFourBytes(uint32_t imageFlags, Word word) {
  auto byte = [&](uint32_t shift) { return bitsOf(normalize(Int(word >> shift & 255), 255)); };
  uint32_t redShift = imageFlags & abi::kImageBlueFirst;
  Texel texel{byte(redShift), byte(8), byte(redShift ^ 16), byte(24)};
  if (imageFlags & abi::kImageSrgb) linearizeColor(texel);
  return texel;
}

// The abi::Swizzle of one component, which is never kSwizzleIdentity.
RL_INLINE uint32_t sourceOf(uint32_t swizzles, uint32_t component) {
  uint32_t source = swizzles >> component * abi::kSwizzleBits & lowMask(abi::kSwizzleBits);
  return source == abi::kSwizzleIdentity ? abi::kSwizzleR + component : source;
}

RL_INLINE Texel swizzled(uint32_t swizzles, abi::Encoding encoding, const Texel& texel) {
  if (swizzles == 0) return texel;
  const Word* in = texel.channel;
  const Word choices[] = {Word(0), Word(oneIn(encoding)), in[0], in[1], in[2], in[3]};
  Texel result;
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    result.channel[i] = choices[sourceOf(swizzles, i) - abi::kSwizzleZero];
  return result;
}

}  // namespace rl::shaderlib::inline RL_BUILD
