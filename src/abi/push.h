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
  bool operator==(const PushedBuffer&) const = default;
};

struct PushedWord {
  PushedBuffer buffer;
  uint32_t offset = 0;
  uint32_t extent = sizeof(uint32_t);  // it reads as zero unless the buffer has this many bytes from there
};

// A buffer as one launch has it. This runs on the device whose addresses the root words hold.
class PushedSource {
 public:
  PushedSource(const PushedBuffer& buffer, const uint32_t* rootWords) {
    uint64_t address = rootWords[buffer.addressWord] | uint64_t(rootWords[buffer.addressWord + 1]) << 32;
    if (!address) return;
    int64_t start = buffer.offsetWord == PushedBuffer::kNone ? 0 : rootWords[buffer.offsetWord];
    if (buffer.hasSignedOffset) start = int32_t(start);
    if (buffer.isStateless()) {
      address_ = address + start;
      size_ = INT64_MAX;
    } else {
      const auto& descriptor = *reinterpret_cast<const BufferDescriptor*>(address + buffer.descriptor);
      address_ = descriptor.address + start;
      size_ = descriptor.size - start;
    }
  }

  bool holds(uint64_t bytes) const { return int64_t(bytes) <= size_; }

  // Unchecked.
  uint32_t at(uint32_t offset) const {
    uint32_t word;
    __builtin_memcpy(&word, reinterpret_cast<const void*>(address_ + offset), sizeof word);
    return word;
  }

  uint32_t read(uint32_t offset, uint32_t extent) const {
    return holds(uint64_t(offset) + extent) ? at(offset) : 0;
  }

 private:
  uint64_t address_ = 0;
  int64_t size_ = 0;
};

inline uint32_t gather(const PushedWord& word, const uint32_t* rootWords) {
  return PushedSource(word.buffer, rootWords).read(word.offset, word.extent);
}

// Orders words by all that they hold, so that equal ones can be gathered once.
inline bool operator<(const PushedWord& first, const PushedWord& second) {
  return __builtin_memcmp(&first, &second, sizeof first) < 0;
}
static_assert(__has_unique_object_representations(PushedWord));

}  // namespace rl::abi
