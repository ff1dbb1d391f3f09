// What a kernel's code and the host that launches it agree on.
#pragma once

#include <cstdint>

namespace rl::opencl {

// The first root words. The packed arguments follow.
struct LaunchWords {
  uint64_t offset[3];
  uint64_t printBuffer;
  uint64_t failure;    // the address of a Failure, if the kernel may fail
  uint64_t variables;  // the address of those of program scope
  uint32_t globalSize[3];
  uint32_t dimensions;
};
static_assert(sizeof(LaunchWords) % 8 == 0);

// The IDs of the constants on which code is specialised.
constexpr uint32_t kGroupSizeId = 0;    // and the next two
constexpr uint32_t kPartialAxesId = 3;  // a bit for each axis whose last work-group is not full
constexpr uint32_t kHasOffsetId = 4;
constexpr uint32_t kLocalSizeId = 5;  // plus the index of a local parameter among all parameters

// The print buffer is 64-bit slots: the number of slots claimed so far, then records. A record is this header
// and one slot for each lane of each argument. A string is its offset in Program::strings, and a float is a
// double.
struct PrintHeader {
  uint64_t workItem;
  uint64_t values;
  uint64_t format;
};
constexpr uint64_t kPrintHeaderSlots = sizeof(PrintHeader) / sizeof(uint64_t);
constexpr uint64_t kMaxPrintValues = 1024;
// Records that would start here or later are lost.
constexpr uint64_t kPrintCapacity = 2 << 20;
// Lost records are all written past the end of the last one that may count.
constexpr uint64_t kPrintDiscardSlot = kPrintCapacity + kPrintHeaderSlots + kMaxPrintValues;
constexpr uint64_t kPrintBufferSlots = 1 + kPrintDiscardSlot + kPrintHeaderSlots + kMaxPrintValues;

}  // namespace rl::opencl
