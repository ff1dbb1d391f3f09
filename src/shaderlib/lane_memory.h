// Loads and stores at an address for each lane.
#pragma once

#include "shaderlib/lanes.h"

namespace rl::shaderlib::inline RL_BUILD {

// Up to 16 bytes from memory.
struct Words {
  Word word[4];
};

// The lanes that an operation is for. There is at least one.
struct Lanes {
  Mask mask = Word(0) == 0;
  uint32_t first = 0;
  bool shareObjects = true;  // such as descriptors
};

using StoredWord [[gnu::may_alias]] = uint32_t;
using StoredHalfWord [[gnu::may_alias]] = uint16_t;

// The first word of `size` bytes.
RL_INLINE uint32_t loadWord(const uint8_t* address, uint32_t size) {
  if (size == 1) return *address;
  if (size == 2) return *reinterpret_cast<const StoredHalfWord*>(address);
  return *reinterpret_cast<const StoredWord*>(address);
}

}  // namespace rl::shaderlib::inline RL_BUILD

#ifdef RL_WIDE_BUILD
#include "shaderlib/wide/vector_memory.h"
#else

namespace rl::shaderlib::inline scalar {

using Pointers = const uint8_t*;

RL_INLINE Pointers everyLane(const void* pointer) { return static_cast<Pointers>(pointer); }

// The size is 1, 2, 4, 8, 12 or 16.
RL_INLINE Words loadEach(Pointers base, Word offset, uint32_t size) {
  Words words{};
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    if (i == 0 || size > 4 * i) words.word[i] = loadWord(base + offset + 4 * i, size);
  return words;
}

RL_INLINE void storeEach(Pointers base, Word offset, uint32_t size, const Words& words, Mask lanes) {
  if (!lanes) return;
  uint8_t* address = const_cast<uint8_t*>(base) + offset;
  if (size == 1) *address = static_cast<uint8_t>(words.word[0]);
  if (size == 2) *reinterpret_cast<StoredHalfWord*>(address) = static_cast<uint16_t>(words.word[0]);
  RL_UNROLL for (uint32_t i = 0; i < 4; ++i)
    if (size > 4 * i + 3) reinterpret_cast<StoredWord*>(address)[i] = words.word[i];
}

// Each lane's own object, such as a descriptor.
class Objects {
 public:
  RL_INLINE Objects(Pointers pointers, const Lanes&) : pointer_(pointers) {}

  // That of the first of the lanes.
  RL_INLINE const void* first() const { return pointer_; }
  RL_INLINE Words load(uint32_t offset, uint32_t size) const { return loadEach(pointer_, offset, size); }
  RL_INLINE Word loadWordAt(Word offset) const { return loadWord(pointer_ + offset, 4); }
  RL_INLINE Pointers loadAddress() const {
    return reinterpret_cast<Pointers>(*reinterpret_cast<const uint64_t*>(pointer_));
  }

 private:
  Pointers pointer_;
};

}  // namespace rl::shaderlib::inline scalar

#endif
