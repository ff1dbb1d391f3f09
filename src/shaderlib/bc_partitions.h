// What BC6H and BC7 share, after the chapter "BPTC" of Khronos's Data Format Specification.
#pragma once

#include "shaderlib/texel.h"

namespace rl::shaderlib::inline RL_BUILD {

// The subset of each texel, and the anchors of the second and third subsets. That of the first is texel 0.
struct Partition {
  static constexpr uint32_t kNoAnchor = 16;

  consteval Partition(const char (&digits)[17], uint32_t second = kNoAnchor, uint32_t third = kNoAnchor)
      : anchors(second | third << 8) {
    for (uint32_t i = 0; i < 16; ++i) subsets |= static_cast<uint32_t>(digits[i] - '0') << 2 * i;
  }

  uint32_t subsets = 0;
  uint32_t anchors;
};

// The one partition into one subset, then 64 into two, then 64 into three.
inline constexpr Partition kPartitions[] = {
    {"0000000000000000"},         {"0011001100110011", 15},     {"0001000100010001", 15},
    {"0111011101110111", 15},     {"0001001100110111", 15},     {"0000000100010011", 15},
    {"0011011101111111", 15},     {"0001001101111111", 15},     {"0000000100110111", 15},
    {"0000000000010011", 15},     {"0011011111111111", 15},     {"0000000101111111", 15},
    {"0000000000010111", 15},     {"0001011111111111", 15},     {"0000000011111111", 15},
    {"0000111111111111", 15},     {"0000000000001111", 15},     {"0000100011101111", 15},
    {"0111000100000000", 2},      {"0000000010001110", 8},      {"0111001100010000", 2},
    {"0011000100000000", 2},      {"0000100011001110", 8},      {"0000000010001100", 8},
    {"0111001100110001", 15},     {"0011000100010000", 2},      {"0000100010001100", 8},
    {"0110011001100110", 2},      {"0011011001101100", 2},      {"0001011111101000", 8},
    {"0000111111110000", 8},      {"0111000110001110", 2},      {"0011100110011100", 2},
    {"0101010101010101", 15},     {"0000111100001111", 15},     {"0101101001011010", 6},
    {"0011001111001100", 8},      {"0011110000111100", 2},      {"0101010110101010", 8},
    {"0110100101101001", 15},     {"0101101010100101", 15},     {"0111001111001110", 2},
    {"0001001111001000", 8},      {"0011001001001100", 2},      {"0011101111011100", 2},
    {"0110100110010110", 2},      {"0011110011000011", 15},     {"0110011010011001", 15},
    {"0000011001100000", 6},      {"0100111001000000", 6},      {"0010011100100000", 2},
    {"0000001001110010", 6},      {"0000010011100100", 8},      {"0110110010010011", 15},
    {"0011011011001001", 15},     {"0110001110011100", 2},      {"0011100111000110", 2},
    {"0110110011001001", 15},     {"0110001100111001", 15},     {"0111111010000001", 15},
    {"0001100011100111", 15},     {"0000111100110011", 15},     {"0011001111110000", 2},
    {"0010001011101110", 2},      {"0100010001110111", 15},     {"0011001102212222", 3, 15},
    {"0001001122112221", 3, 8},   {"0000200122112211", 15, 8},  {"0222002200110111", 15, 3},
    {"0000000011221122", 8, 15},  {"0011001100220022", 3, 15},  {"0022002211111111", 15, 3},
    {"0011001122112211", 15, 8},  {"0000000011112222", 8, 15},  {"0000111111112222", 8, 15},
    {"0000111122222222", 6, 15},  {"0012001200120012", 6, 15},  {"0112011201120112", 6, 15},
    {"0122012201220122", 5, 15},  {"0011011211221222", 3, 15},  {"0011200122002220", 3, 8},
    {"0001001101121122", 3, 15},  {"0111001120012200", 3, 8},   {"0000112211221122", 8, 15},
    {"0022002200221111", 15, 3},  {"0111011102220222", 3, 15},  {"0001000122212221", 3, 8},
    {"0000001101220122", 6, 15},  {"0000110022102210", 10, 8},  {"0122012200110000", 5, 3},
    {"0012001211222222", 8, 15},  {"0110122112210110", 8, 6},   {"0000011012211221", 6, 10},
    {"0022110211020022", 8, 15},  {"0110011020022222", 5, 15},  {"0011012201220011", 15, 10},
    {"0000200022112221", 15, 8},  {"0000000211221222", 8, 15},  {"0222002200120011", 15, 3},
    {"0011001200220222", 3, 15},  {"0120012001200120", 5, 10},  {"0000111122220000", 6, 10},
    {"0120120120120120", 10, 8},  {"0120201212010120", 8, 9},   {"0011220011220011", 15, 10},
    {"0011112222000011", 15, 6},  {"0101010122222222", 3, 15},  {"0000000021212121", 15, 8},
    {"0022112200221122", 5, 15},  {"0022001100220011", 15, 3},  {"0220122102201221", 15, 6},
    {"0101222222220101", 15, 6},  {"0000212121212121", 15, 8},  {"0101010101012222", 3, 15},
    {"0222011102220111", 15, 3},  {"0002111200021112", 5, 15},  {"0000211221122112", 5, 15},
    {"0222011101110222", 5, 15},  {"0002111211120002", 8, 15},  {"0110011001102222", 5, 15},
    {"0000000021122112", 10, 15}, {"0110011022222222", 5, 15},  {"0022001100110022", 10, 15},
    {"0022112211220022", 8, 15},  {"0000000000002112", 13, 15}, {"0002000100020001", 15, 3},
    {"0222122202221222", 12, 15}, {"0101222222222222", 3, 15},  {"0111201122012220", 3, 8}};

// For 0 to 31 bits.
RL_INLINE Word lowBits(Word word, Word count) { return word & ((Word(1) << count) - 1); }

// The 32 bits from a position on. Those past the block's end mean nothing.
RL_INLINE Word bitsFrom(const Words& block, Word position) {
  Mask isOdd = (position & 32) != 0, isLate = (position & 64) != 0;
  const Word* word = block.word;
  Word low = pick(isLate, pick(isOdd, word[3], word[2]), pick(isOdd, word[1], word[0]));
  Word high = pick(isLate, word[3], pick(isOdd, word[2], word[1]));
  return low >> (position & 31) | high << 1 << (~position & 31);
}

// A texel's place in a partition.
class Member {
 public:
  RL_INLINE Member(Word subsets, Word partition, Word texel) : texel_(texel) {
    Word row = pick(subsets == 1, 0u, ((subsets - 2) << 6) + 1 + partition);
    Words entry = loadEach(everyLane(kPartitions), row * uint32_t{sizeof(Partition)}, sizeof(Partition));
    subset = entry.word[0] >> (texel << 1) & 3;
    // An anchor's index lacks its highest bit.
    auto anchorsBefore = [&](Word end) {
      return pick(end > 0, 1u, 0u) + pick(end > (entry.word[1] & 255), 1u, 0u) +
             pick(end > entry.word[1] >> 8, 1u, 0u);
    };
    missingBefore_ = anchorsBefore(texel);
    missing_ = anchorsBefore(texel + 1) - missingBefore_;
  }

  // The second endpoint's weight in 64ths, given where the block's indices start and their width.
  RL_INLINE Word weight(const Words& block, Word start, Word bits) const {
    Word index = lowBits(bitsFrom(block, start + texel_ * bits - missingBefore_), bits - missing_);
    return Word(toInt(toReal(index << 6) / toReal((Word(1) << bits) - 1) + 0.5f));
  }

  Word subset;

 private:
  Word texel_, missingBefore_, missing_;
};

RL_INLINE Int interpolate(Int first, Int second, Word weight) {
  return first + (((second - first) * Int(weight) + 32) >> 6);
}

}  // namespace rl::shaderlib::inline RL_BUILD
