// One texel of a BC6H block. Every lane may have a mode of its own.
//
// The specification calls the endpoints of the first subset w and x, and those of the second y and z. Their
// low bits are in the same place in all modes. The others fill the gaps, and a table says where.
#pragma once

#include <stddef.h>

#include "shaderlib/bc_partitions.h"

namespace rl::shaderlib::inline RL_BUILD {

struct Bc6Mode {
  uint8_t precision;                       // of w
  uint8_t deltaBits[3];                    // of x, y and z, which are no deltas if they are as precise as w
  uint8_t greenY[2], greenZ[2], blueY[2];  // the positions of bits 4 and 5
  uint8_t blueZ[6];
};

// The first ten have two subsets.
inline constexpr Bc6Mode kBc6Modes[] = {
    {10, {5, 5, 5}, {2, 0}, {40, 0}, {3, 0}, {50, 60, 70, 76, 4, 0}},
    {7, {6, 6, 6}, {24, 2}, {3, 4}, {14, 22}, {12, 13, 23, 32, 34, 33}},
    {11, {5, 4, 4}, {0, 0}, {0, 0}, {0, 0}, {50, 60, 70, 76, 0, 0}},
    {11, {4, 5, 4}, {75, 0}, {40, 0}, {0, 0}, {69, 60, 70, 76, 0, 0}},
    {11, {4, 4, 5}, {0, 0}, {0, 0}, {40, 0}, {50, 69, 70, 76, 75, 0}},
    {9, {5, 5, 5}, {24, 0}, {40, 0}, {14, 0}, {50, 60, 70, 76, 34, 0}},
    {8, {6, 5, 5}, {24, 0}, {13, 0}, {14, 0}, {50, 60, 23, 33, 34, 0}},
    {8, {5, 6, 5}, {24, 23}, {40, 33}, {14, 0}, {13, 60, 70, 76, 34, 0}},
    {8, {5, 5, 6}, {24, 0}, {40, 0}, {14, 23}, {50, 13, 70, 76, 34, 33}},
    {6, {6, 6, 6}, {24, 21}, {11, 31}, {14, 22}, {12, 13, 23, 32, 34, 33}},
    {10, {10, 10, 10}},
    {11, {9, 9, 9}},
    {12, {8, 8, 8}},
    {16, {4, 4, 4}},
};

class Bc6Block {
 public:
  RL_INLINE Bc6Block(const Words& block, bool isSigned) : block_(block), isSigned_(isSigned) {
    Word low = block.word[0] & 3;
    number_ = pick(low < 2, low, (block.word[0] >> 2 & 7) + pick(low == 2, 2u, 10u));
    mode_ = loadEach(everyLane(kBc6Modes), atMost(number_, kLastMode) * uint32_t{sizeof(Bc6Mode)},
                     sizeof(Bc6Mode));
  }

  RL_INLINE Texel decode(Word texel) const {
    Mask isSplit = number_ < 10;
    Member member(pick(isSplit, 2u, 1u), at(77) & 31, texel);
    Word weight = member.weight(block_, pick(isSplit, 82u, 65u), pick(isSplit, 3u, 4u));
    Word y[] = {at(65), (at(41) & 15) | scattered(offsetof(Bc6Mode, greenY), 2) << 4,
                (at(61) & 15) | scattered(offsetof(Bc6Mode, blueY), 2) << 4};
    Word z[] = {at(71), (at(51) & 15) | scattered(offsetof(Bc6Mode, greenZ), 2) << 4,
                scattered(offsetof(Bc6Mode, blueZ), 6)};
    Texel result{.channel = {Word(0), Word(0), Word(0), Word(bitsOf(1.0f))}};
    RL_UNROLL for (uint32_t i = 0; i < 3; ++i) {
      Word bits = byteOfMode(offsetof(Bc6Mode, deltaBits) + i), x = at(35 + 10 * i);
      Word w = lowBits(at(5 + 10 * i) & 1023, precision()) | highBits(x, bits) << 10;
      Int first = unquantize(pick(member.subset == 0, w, endpoint(w, y[i], bits)));
      Int second = unquantize(endpoint(w, pick(member.subset == 0, x, z[i]), bits));
      result.channel[i] = pick(number_ > kLastMode, 0u, toFloat(interpolate(first, second, weight)));
    }
    return result;
  }

 private:
  static constexpr uint32_t kLastMode = 13;  // the others are reserved, and black

  // The bits from a constant position on.
  RL_INLINE Word at(uint32_t position) const {
    const Word low = block_.word[position / 32], high = block_.word[position / 32 + 1];
    return low >> position % 32 | high << 1 << (31 - position % 32);
  }

  RL_INLINE Word byteOfMode(uint32_t offset) const { return mode_.word[offset / 4] >> offset % 4 * 8 & 255; }
  RL_INLINE Word precision() const { return byteOfMode(offsetof(Bc6Mode, precision)); }

  RL_INLINE Word scattered(uint32_t offset, uint32_t count) const {
    Word bits = 0;
    RL_UNROLL for (uint32_t i = 0; i < count; ++i) {
      Word position = byteOfMode(offset + i);
      Word word =
          pick(Int(position) < 32, block_.word[0], pick(Int(position) < 64, block_.word[1], block_.word[2]));
      bits |= (word >> (position & 31) & 1) << i;
    }
    return bits;
  }

  // Bits 10 and up of w follow x, the highest first.
  RL_INLINE Word highBits(Word x, Word deltaBits) const {
    Word count = atLeast(precision(), 10u) - 10, six = x >> deltaBits;
    Word reversed = (six & 7) << 3 | (six >> 3 & 7);
    reversed = (reversed & 011) << 2 | (reversed & 022) | (reversed >> 2 & 011);
    return reversed >> (6 - count);
  }

  RL_INLINE Word endpoint(Word w, Word field, Word bits) const {
    return lowBits(pick(bits == precision(), field, w + Word(signExtend(field, bits))), precision());
  }

  // To 16 bits.
  RL_INLINE Int unquantize(Word endpoint) const {
    Word bits = precision();
    Int value = isSigned_ ? signExtend(endpoint, bits) : Int(endpoint);
    Int size = pick(value < 0, -value, value);
    Int largest = (Int(1) << Int(bits - uint32_t{isSigned_})) - 1;
    Int scaled = pick(size >= largest, isSigned_ ? 0x7fff : 0xffff, ((size << 15) + 0x4000) >> Int(bits - 1));
    size = pick(bits == 16 || size == 0, size, scaled);
    return pick(value < 0, -size, size);
  }

  RL_INLINE Word toFloat(Int value) const {
    Word half = Word(pick(value < 0, -value, value)) * 31 >> (isSigned_ ? 5 : 6);
    return bitsOf(widenHalf(half | pick(value < 0, 0x8000u, 0u)));
  }

  const Words& block_;
  bool isSigned_;
  Word number_;
  Words mode_;
};

}  // namespace rl::shaderlib::inline RL_BUILD
