// What a kernel's code and the host that launches it agree on.
#pragma once

#include <cstdint>

namespace rl::opencl {

// The first root words. The packed arguments follow.
struct LaunchWords {
  uint64_t offset[3];
  uint64_t printBuffer;  // see ir/print_buffer.h
  uint64_t failure;      // the address of a Failure, if the kernel may fail
  uint64_t variables;    // the address of those of program scope
  uint32_t globalSize[3];
  uint32_t dimensions;
};
static_assert(sizeof(LaunchWords) % 8 == 0);

// The IDs of the constants on which code is specialised.
constexpr uint32_t kGroupSizeId = 0;    // and the next two
constexpr uint32_t kPartialAxesId = 3;  // a bit for each axis whose last work-group is not full
constexpr uint32_t kHasOffsetId = 4;
constexpr uint32_t kLocalSizeId = 5;  // plus the index of a local parameter among all parameters

}  // namespace rl::opencl
