// Pushed constants: words of constant buffers that are gathered for a shader before it runs.
#pragma once

#include "abi/descriptors.h"

namespace rl::abi {

// Says how a launch's root words lead to a buffer.
struct PushedBuffer {
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t addressWord = 0;     // this root word and the next hold the address of a table, or of the buffer
  uint32_t descriptor = kNone;  // where in the table the BufferDescriptor is
  uint32_t offsetWord = kNone;  // a root word that is added to every offset
  uint32_t hasSignedOffset = 0;

  bool isStateless() const { return descriptor == kNone; }
};

struct PushedWord {
  PushedBuffer buffer;
  uint32_t offset = 0;
  uint32_t extent = sizeof(uint32_t);  // it reads as zero unless the buffer has this many bytes from there
};

template <class T>
T readUnaligned(uint64_t address) {
  T value;
  __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

// Runs on the device whose addresses the root words hold.
inline uint32_t gather(const PushedWord& word, const uint32_t* rootWords) {
  const PushedBuffer& buffer = word.buffer;
  uint64_t address = rootWords[buffer.addressWord] | uint64_t(rootWords[buffer.addressWord + 1]) << 32;
  if (!address) return 0;
  uint64_t offset = word.offset;
  if (buffer.offsetWord != PushedBuffer::kNone)
    offset += buffer.hasSignedOffset ? int64_t(int32_t(rootWords[buffer.offsetWord]))
                                     : int64_t(rootWords[buffer.offsetWord]);
  if (buffer.isStateless()) return readUnaligned<uint32_t>(address + offset);
  const auto& descriptor = *reinterpret_cast<const BufferDescriptor*>(address + buffer.descriptor);
  return offset + word.extent <= descriptor.size ? readUnaligned<uint32_t>(descriptor.address + offset) : 0;
}

// Orders words by all that they hold, so that equal ones can be gathered once.
inline bool operator<(const PushedWord& first, const PushedWord& second) {
  return __builtin_memcmp(&first, &second, sizeof first) < 0;
}
static_assert(__has_unique_object_representations(PushedWord));

}  // namespace rl::abi
