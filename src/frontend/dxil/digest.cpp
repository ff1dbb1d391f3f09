#include "frontend/dxil/digest.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

namespace rl::dxil {
namespace {

using State = std::array<uint32_t, 4>;
using Block = std::array<uint32_t, 16>;
using Sines = std::array<uint32_t, 64>;

Sines tabulateSines() {
  Sines sines;
  for (size_t step = 0; step < sines.size(); ++step)
    sines[step] = uint32_t(std::ldexp(std::abs(std::sin(double(step + 1))), 32));
  return sines;
}

// The four rounds of RFC 1321.
State absorb(const State& state, const Block& block) {
  constexpr int kRotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  static const Sines kSines = tabulateSines();
  auto [a, b, c, d] = state;
  for (uint32_t step = 0; step < kSines.size(); ++step) {
    uint32_t round = step / block.size();
    uint32_t mixed = std::array{(b & c) | (~b & d), (b & d) | (c & ~d), b ^ c ^ d, c ^ (b | ~d)}[round];
    uint32_t word = block[std::array{step, 5 * step + 1, 3 * step + 5, 7 * step}[round] % block.size()];
    uint32_t next = b + std::rotl(a + mixed + word + kSines[step], kRotations[round][step % 4]);
    a = std::exchange(d, std::exchange(c, std::exchange(b, next)));
  }
  return {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

State absorbAll(State state, std::string_view blocks) {
  for (Block block; !blocks.empty(); blocks.remove_prefix(sizeof block)) {
    std::memcpy(block.data(), blocks.data(), sizeof block);
    state = absorb(state, block);
  }
  return state;
}

std::string bytesOf(uint32_t word) { return {reinterpret_cast<const char*>(&word), sizeof word}; }

// The last block starts and ends with a word that is made from the length. What is left of the message goes
// between them if it fits, and otherwise into a block before.
std::string lastBlocks(std::string_view rest, uint32_t length) {
  std::string before, between = std::string(rest) + '\x80';
  constexpr size_t kRoom = sizeof(Block) - 2 * sizeof(uint32_t);
  if (between.size() > kRoom) {
    before.swap(between);
    before.resize(sizeof(Block));
  }
  between.resize(kRoom);
  return before + bytesOf(length * 8) + between + bytesOf(length * 2 + 1);
}

}  // namespace

State digestOf(std::string_view bytes) {
  size_t whole = bytes.size() - bytes.size() % sizeof(Block);
  State state = absorbAll({0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}, bytes.substr(0, whole));
  return absorbAll(state, lastBlocks(bytes.substr(whole), bytes.size()));
}

}  // namespace rl::dxil
