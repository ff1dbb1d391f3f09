// Conversion between a texel in memory and four words, by the rules of Vulkan's "Fixed-Point Data
// Conversions" and "Image Operations". With a constant layout, all but a few instructions fold away.
#pragma once

#include "abi/image.h"
#include "shaderlib/exponential.h"

namespace rl::shaderlib {

struct Texel {
  uint32_t channel[4];
};

using StoredWord [[gnu::may_alias]] = uint32_t;
using StoredHalfWord [[gnu::may_alias]] = uint16_t;

RL_INLINE bool isInteger(abi::Encoding encoding) {
  return encoding == abi::Encoding::Uint || encoding == abi::Encoding::Sint;
}

RL_INLINE uint32_t oneIn(abi::Encoding encoding) { return isInteger(encoding) ? 1 : bitsOf(1); }

// What an absent channel reads as.
RL_INLINE uint32_t defaultChannel(abi::Encoding encoding, uint32_t channel) {
  return channel == 3 ? oneIn(encoding) : 0;
}

// For 1 to 32 bits.
RL_INLINE uint32_t lowMask(uint32_t bits) { return ~0u >> (-bits & 31); }

RL_INLINE int32_t signExtend(uint32_t field, uint32_t bits) {
  return static_cast<int32_t>(field << (-bits & 31)) >> (-bits & 31);
}

RL_INLINE float normalize(int32_t value, uint32_t largest) {
  return static_cast<float>(value) * (1 / static_cast<float>(static_cast<int32_t>(largest)));
}

// NaN gives 0.
RL_INLINE uint32_t quantize(float value, float lowest, uint32_t largest) {
  float limited = clampTo(pick(__builtin_isnan(value), 0.0f, value), lowest, 1.0f);
  return bitsOf(fused(limited, static_cast<float>(largest), kRounder)) - bitsOf(kRounder);
}

// Within a fiftieth of the step between two 8-bit codes, and exact at both ends.
RL_INLINE float srgbToLinear(float x) {
  float curve =
      polynomial(x, 0.0009433f, 0.0319221243f, 0.527000189f, 0.640532792f, -0.270219117f, 0.0698206946f);
  return pick(x <= 0.04045f, x * (1 / 12.92f), curve);
}

RL_INLINE float linearToSrgb(float x) {
  return pick(x <= 0.0031308f, x * 12.92f, fused(raise(x, 1 / 2.4f), 1.055f, -0.055f));
}

// Floats of 16, 11 and 10 bits have five bits of exponent, and only the first has a sign.
struct SmallFloat {
  static constexpr uint32_t kRebias = (127 - 15) << 23;
  bool hasSign;
  uint32_t fractionBits;

  RL_INLINE explicit SmallFloat(uint32_t bits) : hasSign(bits == 16), fractionBits(hasSign ? 10 : bits - 5) {}

  RL_INLINE uint32_t widen(uint32_t field) const {
    uint32_t size = (field & 0x7fff) << (23 - fractionBits);
    uint32_t denormal = bitsOf(floatOf(size + kRebias + (1 << 23)) - 0x1p-14f);
    uint32_t normal = size + pick(size >= 31 << 23, 2 * kRebias, kRebias);
    return pick(size < 1 << 23, denormal, normal) | (field & 0x8000) << 16;
  }

  // Rounds to nearest even.
  RL_INLINE uint32_t narrow(uint32_t bits) const {
    uint32_t dropped = 23 - fractionBits;
    uint32_t infinity = 31 << fractionBits;
    uint32_t size = bits & ~kSignBit;
    float denormalRounder = powerOfTwo(9 - static_cast<int32_t>(fractionBits));
    uint32_t denormal = bitsOf(floatOf(size) + denormalRounder) - bitsOf(denormalRounder);
    uint32_t normal = (size - kRebias + lowMask(dropped - 1) + (size >> dropped & 1)) >> dropped;
    uint32_t limit = pick(hasSign || size == bitsOf(kInfinity), infinity, infinity - 1);
    uint32_t result = pick(size < bitsOf(0x1p-14f), denormal, atMost(normal, limit));
    result = pick(hasSign, result | (bits & kSignBit) >> 16, pick(bits >= kSignBit, 0u, result));
    return pick(size > bitsOf(kInfinity), infinity | infinity >> 1, result);
  }
};

// Three mantissas of nine bits, and above them an exponent.
constexpr uint32_t kSharedExponentShift = 27;
constexpr int32_t kSharedExponentBias = 15 + 9;

RL_INLINE uint32_t packSharedExponent(const Texel& texel) {
  auto limited = [&](int i) { return clampTo(floatOf(texel.channel[i]), 0.0f, 0x1.ffp15f); };
  float largest = atLeast(atLeast(limited(0), limited(1)), atLeast(limited(2), 0x1p-16f));
  // Rounding the largest to nine bits may carry into its exponent.
  auto exponent = static_cast<int32_t>((bitsOf(largest) + (1 << 14)) >> 23) - (127 - 16);
  auto mantissa = [&](int i) {
    return static_cast<uint32_t>(fused(limited(i), powerOfTwo(kSharedExponentBias - exponent), 0.5f))
           << 9 * i;
  };
  return mantissa(0) | mantissa(1) | mantissa(2) | static_cast<uint32_t>(exponent) << kSharedExponentShift;
}

RL_INLINE uint32_t decodeChannel(const abi::TexelLayout& layout, uint32_t channel, uint32_t word) {
  uint32_t bits = layout.bits[channel];
  uint32_t field = word >> (layout.shift[channel] & 31) & lowMask(bits);
  switch (layout.encoding) {
    case abi::Encoding::Unorm:
    case abi::Encoding::Srgb: {
      float value = normalize(static_cast<int32_t>(field), lowMask(bits));
      return bitsOf(layout.encoding == abi::Encoding::Srgb && channel < 3 ? srgbToLinear(value) : value);
    }
    case abi::Encoding::Snorm:
      return bitsOf(atLeast(normalize(signExtend(field, bits), lowMask(bits) >> 1), -1.0f));
    case abi::Encoding::Sint:
      return signExtend(field, bits);
    case abi::Encoding::Float:
      return bits == 32 ? field : SmallFloat(bits).widen(field);
    case abi::Encoding::SharedExponent:
      return bitsOf(static_cast<float>(field) *
                    powerOfTwo(static_cast<int32_t>(word >> kSharedExponentShift) - kSharedExponentBias));
    default:
      return field;
  }
}

// Integers that do not fit lose their high bits.
RL_INLINE uint32_t encodeChannel(const abi::TexelLayout& layout, uint32_t channel, uint32_t value) {
  uint32_t bits = layout.bits[channel];
  switch (layout.encoding) {
    case abi::Encoding::Unorm:
    case abi::Encoding::Srgb: {
      bool curved = layout.encoding == abi::Encoding::Srgb && channel < 3;
      return quantize(curved ? linearToSrgb(floatOf(value)) : floatOf(value), 0, lowMask(bits));
    }
    case abi::Encoding::Snorm:
      return quantize(floatOf(value), -1, lowMask(bits) >> 1) & lowMask(bits);
    case abi::Encoding::Float:
      return bits == 32 ? value : SmallFloat(bits).narrow(value);
    default:
      return value & lowMask(bits);
  }
}

RL_INLINE uint32_t loadWord(const uint8_t* address, uint32_t texelSize, uint32_t index) {
  if (texelSize == 1) return *address;
  if (texelSize == 2) return *reinterpret_cast<const StoredHalfWord*>(address);
  return reinterpret_cast<const StoredWord*>(address)[index];
}

RL_INLINE Texel loadTexel(const abi::TexelLayout& layout, const uint8_t* address) {
  Texel texel;
#pragma clang loop unroll(full)
  for (uint32_t i = 0; i < 4; ++i)
    texel.channel[i] = layout.bits[i] == 0
                           ? defaultChannel(layout.encoding, i)
                           : decodeChannel(layout, i, loadWord(address, layout.size, layout.shift[i] / 32));
  return texel;
}

RL_INLINE void storeTexel(const abi::TexelLayout& layout, uint8_t* address, const Texel& texel) {
  uint32_t words[4] = {};
  if (layout.encoding == abi::Encoding::SharedExponent) {
    words[0] = packSharedExponent(texel);
  } else {
#pragma clang loop unroll(full)
    for (uint32_t i = 0; i < 4; ++i)
      if (layout.bits[i] != 0)
        words[layout.shift[i] / 32] |= encodeChannel(layout, i, texel.channel[i]) << (layout.shift[i] & 31);
  }
  if (layout.size == 1) *address = static_cast<uint8_t>(words[0]);
  if (layout.size == 2) *reinterpret_cast<StoredHalfWord*>(address) = static_cast<uint16_t>(words[0]);
#pragma clang loop unroll(full)
  for (uint32_t i = 0; i < 4; ++i)
    if (layout.size > 4 * i + 3) reinterpret_cast<StoredWord*>(address)[i] = words[i];
}

// What loadTexel gives for an image with abi::kImageFourBytes, in far less code than an unknown layout takes.
RL_INLINE Texel loadFourBytes(uint32_t imageFlags, const uint8_t* address) {
  uint32_t word = *reinterpret_cast<const StoredWord*>(address);
  auto byte = [&](uint32_t shift) { return normalize(static_cast<int32_t>(word >> shift & 255), 255); };
  uint32_t redShift = imageFlags & abi::kImageBlueFirst;
  float red = byte(redShift), green = byte(8), blue = byte(redShift ^ 16);
  if (imageFlags & abi::kImageSrgb) {
    red = srgbToLinear(red);
    green = srgbToLinear(green);
    blue = srgbToLinear(blue);
  }
  return {bitsOf(red), bitsOf(green), bitsOf(blue), bitsOf(byte(24))};
}

RL_INLINE Texel swizzled(const abi::ImageDescriptor& image, const Texel& texel) {
  const uint32_t* in = texel.channel;
  Texel result;
  for (uint32_t i = 0; i < 4; ++i) {
    const uint32_t choices[] = {in[i], 0, oneIn(image.texel.encoding), in[0], in[1], in[2], in[3]};
    result.channel[i] = choices[image.swizzle[i]];
  }
  return result;
}

// Word by word, so that a shader's result can live in registers.
RL_INLINE void deliver(const Texel& texel, uint32_t* result) {
  for (uint32_t i = 0; i < 4; ++i) result[i] = texel.channel[i];
}

}  // namespace rl::shaderlib
