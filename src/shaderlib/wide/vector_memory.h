// The vector form of lane_memory.h. Hardware gathers are slow, so each lane makes one plain access, and the
// words are transposed.
#pragma once

#include <cstring>
#include <type_traits>

#include "shaderlib/lane_memory.h"

namespace rl::shaderlib::inline RL_BUILD {

using Addresses = Vector<uint64_t>;

struct alignas(sizeof(Word)) Pointers {
  const uint8_t* lane[kLanes];
};

RL_INLINE Pointers everyLane(const void* pointer) {
  Pointers pointers;
  RL_UNROLL for (const uint8_t*& lane : pointers.lane)
    lane = static_cast<const uint8_t*>(pointer);
  return pointers;
}

// Loads of single lanes are quicker than moves from a vector register.
class InMemory {
 public:
  RL_INLINE explicit InMemory(Word word) {
    std::memcpy(lanes_, &word, sizeof word);
    asm("" : "+m"(lanes_));
  }

  RL_INLINE uint32_t operator[](uint32_t lane) const { return lanes_[lane]; }

 private:
  alignas(sizeof(Word)) uint32_t lanes_[kLanes];
};

// Transposes the two 4 x 4 squares, with shuffles that stay within 128 bits.
RL_INLINE Words transposed(const Words& rows) {
  auto low = [](Word a, Word b) { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13); };
  auto high = [](Word a, Word b) { return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15); };
  const auto& [a, b, c, d] = rows.word;
  Word first = low(a, c), second = low(b, d), third = high(a, c), fourth = high(b, d);
  return {low(first, second), high(first, second), low(third, fourth), high(third, fourth)};
}

template <uint32_t Size>
RL_INLINE Words loadLanes(auto addressOf) {
  Words words{};
  if constexpr (Size <= 4) {
    RL_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane) {
      uint32_t word = 0;
      std::memcpy(&word, addressOf(lane), Size);  // a vertex attribute need not be aligned to its size
      words.word[0][lane] = word;
    }
    return words;
  } else if constexpr (Size == 8) {
    auto pairs = [&](uint32_t first) {
      Vector<uint64_t, 4> four;
      RL_UNROLL for (uint32_t i = 0; i < 4; ++i) {
        uint64_t pair;
        std::memcpy(&pair, addressOf(first + i % 2 + i / 2 * 4), Size);
        four[i] = pair;
      }
      return __builtin_bit_cast(Word, four);
    };
    Word a = pairs(0), b = pairs(2);
    return {__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14),
            __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15)};
  } else {
    RL_UNROLL for (uint32_t row = 0; row < 4; ++row) {
      Vector<uint32_t, 4> low{}, high{};
      std::memcpy(&low, addressOf(row), Size);
      std::memcpy(&high, addressOf(row + 4), Size);
      words.word[row] = __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    }
    return transposed(words);
  }
}

// Calls `use` with a texel's size as a template argument.
template <class Use>
RL_INLINE auto withSize(uint32_t size, Use use) {
  [[clang::always_inline]] {
    if (size == 4) return use.template operator()<4>();
    if (size == 8) return use.template operator()<8>();
    if (size == 16) return use.template operator()<16>();
    if (size == 1) return use.template operator()<1>();
    if (size == 2) return use.template operator()<2>();
    return use.template operator()<12>();
  }
}

RL_INLINE Words loadEach(const Pointers& base, Word offset, uint32_t size) {
  InMemory offsets(offset);
  return withSize(size, [&]<uint32_t Size>() {
    return loadLanes<Size>([&](uint32_t lane) { return base.lane[lane] + offsets[lane]; });
  });
}

// The lanes' texels, one after another.
template <uint32_t Size>
RL_INLINE void packRow(const Words& words, uint8_t* row) {
  auto put = [&](uint32_t offset, auto vector) { std::memcpy(row + offset, &vector, sizeof vector); };
  if constexpr (Size < 4) {
    put(0, __builtin_convertvector(words.word[0], Vector<std::conditional_t<Size == 1, uint8_t, uint16_t>>));
  } else if constexpr (Size == 4) {
    put(0, words.word[0]);
  } else if constexpr (Size == 8) {
    put(0, __builtin_shufflevector(words.word[0], words.word[1], 0, 8, 1, 9, 2, 10, 3, 11));
    put(sizeof(Word), __builtin_shufflevector(words.word[0], words.word[1], 4, 12, 5, 13, 6, 14, 7, 15));
  } else {
    Words rows = transposed(words);
    RL_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane) {
      Vector<uint32_t, 4> texel = lane < 4 ? rows.word[lane % 4].lo : rows.word[lane % 4].hi;
      std::memcpy(row + lane * Size, &texel, Size);
    }
  }
}

// A bit for each lane whose pointer is not that of lane `model`.
RL_INLINE uint32_t differing(const Pointers& pointers, uint32_t model) {
  auto differ = __builtin_bit_cast(Addresses, pointers) != reinterpret_cast<uint64_t>(pointers.lane[model]);
  return __builtin_bit_cast(uint8_t, __builtin_convertvector(differ, Vector<bool>));
}

RL_INLINE void storeEach(const Pointers& base, Word offset, uint32_t size, const Words& words, Mask lanes) {
  bool isOneRow = differing(base, 0) == 0 && !any(~lanes | (offset != offset[0] + size * kLaneNumbers));
  withSize(size, [&]<uint32_t Size>() {
    if (isOneRow) return packRow<Size>(words, const_cast<uint8_t*>(base.lane[0]) + offset[0]);
    Pointers bases = base;
    InMemory offsets(offset);
    uint8_t row[kLanes * Size];
    packRow<Size>(words, row);
    for (uint32_t left = laneBitsOf(lanes); left != 0; left &= left - 1) {
      uint32_t lane = __builtin_ctz(left);
      std::memcpy(const_cast<uint8_t*>(bases.lane[lane]) + offsets[lane], row + lane * Size, Size);
    }
  });
}

// The other lanes stand in for the first of `lanes`, so all may load.
class Objects {
 public:
  RL_INLINE Objects(const Pointers& pointers, const Lanes& lanes)
      : first_(pointers.lane[lanes.first]), areOne_(lanes.shareObjects), pointers_(everyLane(first_)) {
    if (areOne_) return;
    uint32_t bits = laneBitsOf(lanes.mask);
    RL_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane)
      pointers_.lane[lane] =
          pick(bool(__builtin_unpredictable(bits >> lane & 1)), pointers.lane[lane], first_);
  }

  RL_INLINE const void* first() const { return first_; }

  RL_INLINE Words load(uint32_t offset, uint32_t size) const {
    if (!areOne_)
      return withSize(size, [&]<uint32_t Size>() {
        return loadLanes<Size>([&](uint32_t lane) { return pointers_.lane[lane] + offset; });
      });
    Words words{};
    RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
      if (size > 4 * i) words.word[i] = loadWord(first_ + offset + 4 * i, 4);
    return words;
  }

  RL_INLINE Word loadWordAt(Word offset) const {
    if (areOne_ && !any(offset != offset[0])) return loadWord(first_ + offset[0], 4);
    return loadEach(pointers_, offset, 4).word[0];
  }

  RL_INLINE Pointers loadAddress() const {
    auto addressIn = [](const uint8_t* object) { return *reinterpret_cast<const uint8_t* const*>(object); };
    if (areOne_) return everyLane(addressIn(first_));
    Pointers addresses;
    RL_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane)
      addresses.lane[lane] = addressIn(pointers_.lane[lane]);
    return addresses;
  }

 private:
  const uint8_t* first_;
  bool areOne_;
  Pointers pointers_;
};

}  // namespace rl::shaderlib::inline RL_BUILD
