// One texel of a BC7 block. Every lane may have a mode of its own.
//
// A block holds, in this order: its mode, a partition, a rotation, a choice of indices, the endpoints of each
// channel, their parity bits, the indices, and the second indices.
#pragma once

#include "shaderlib/bc_partitions.h"
#include "shaderlib/bc_simple.h"

namespace rl::shaderlib::inline RL_BUILD {

// The widths of a mode's fields.
struct Bc7Mode {
  RL_INLINE explicit Bc7Mode(Word number)
      : subsets(Nibbles(3, 2, 3, 2, 1, 1, 1, 2)[number]),
        partition(Nibbles(4, 6, 6, 6, 0, 0, 0, 6)[number]),
        rotation(Nibbles(0, 0, 0, 0, 2, 2, 0, 0)[number]),
        choice(Nibbles(0, 0, 0, 0, 1, 0, 0, 0)[number]),
        color(Nibbles(4, 6, 5, 7, 5, 7, 7, 5)[number]),
        alpha(Nibbles(0, 0, 0, 0, 6, 8, 7, 5)[number]),
        parity(Nibbles(2, 1, 0, 2, 0, 0, 2, 2)[number]),
        index(Nibbles(3, 3, 2, 2, 2, 2, 4, 2)[number]),
        secondIndex(Nibbles(0, 0, 0, 0, 3, 2, 0, 0)[number]) {}

  Word subsets, partition, rotation, choice, color, alpha;
  Word parity;  // of a subset, whose two endpoints may share one bit
  Word index, secondIndex;
};

// Mixes two endpoints of `bits` each, which start at the lowest bit of `pair`.
RL_INLINE Word mixBc7Channel(Word pair, Word bits, const Bc7Mode& mode, Word parities, Word weight) {
  Word extra = atMost(mode.parity, 1u), precision = bits + extra;
  auto toByte = [&](Word endpoint, Word parity) {
    Word high = (lowBits(endpoint, bits) << extra | (parity & extra)) << (8 - precision);
    return Int(high | high >> precision);
  };
  Int byte =
      interpolate(toByte(pair, parities), toByte(pair >> bits, parities >> (mode.parity >> 1)), weight);
  return bitsOf(normalize(byte, 255));
}

RL_INLINE Texel decodeBc7(const Words& block, Word texel) {
  // The mode is the number of zeros before the first one.
  Word lowestOne = block.word[0] & -block.word[0] & 255;
  Word number = ((bitsOf(toReal(lowestOne)) >> 23) - 127) & 7;
  Bc7Mode mode(number);
  Word header = block.word[0] >> (number + 1);  // no mode has both a partition and a rotation
  Member member(mode.subsets, lowBits(header, mode.partition), texel);

  Word colorStart = number + 1 + mode.partition + mode.rotation + mode.choice;
  Word colorPitch = 2 * mode.subsets * mode.color, alphaStart = colorStart + 3 * colorPitch;
  Word parityStart = alphaStart + 2 * mode.subsets * mode.alpha;
  Word indexStart = parityStart + mode.subsets * mode.parity;
  Word parities = bitsFrom(block, parityStart + member.subset * mode.parity);

  Word colorWeight = member.weight(block, indexStart, mode.index), alphaWeight = colorWeight;
  Mask hasSecond = mode.secondIndex != 0;
  if (any(hasSecond)) {
    Word second = member.weight(block, indexStart + 16 * mode.index - 1, atLeast(mode.secondIndex, 1u));
    Mask isSwapped = (header >> 2 & mode.choice) != 0;
    alphaWeight = pick(hasSecond && !isSwapped, second, colorWeight);
    colorWeight = pick(isSwapped, second, colorWeight);
  }

  Word alphaPair = bitsFrom(block, alphaStart + 2 * member.subset * mode.alpha);
  Word alpha =
      pick(mode.alpha == 0, bitsOf(1.0f), mixBc7Channel(alphaPair, mode.alpha, mode, parities, alphaWeight));
  Word rotation = lowBits(header, mode.rotation), position = colorStart + 2 * member.subset * mode.color;
  Texel result{.channel = {Word(0), Word(0), Word(0), alpha}};
  RL_UNROLL for (uint32_t i = 0; i < 3; ++i, position += colorPitch) {
    Word color = mixBc7Channel(bitsFrom(block, position), mode.color, mode, parities, colorWeight);
    result.channel[i] = pick(rotation == i + 1, alpha, color);
    result.channel[3] = pick(rotation == i + 1, color, result.channel[3]);
  }
  return blend(lowestOne == 0, {}, result);  // a reserved mode
}

}  // namespace rl::shaderlib::inline RL_BUILD
