// Descriptors are flat memory. One of all zeros is null: it reads as zero, drops writes and misses rays.
#pragma once

#include <stdint.h>

namespace rl::abi {

struct BufferDescriptor {
  uint64_t address;
  uint32_t size;
  uint32_t padding;
};

struct StructureDescriptor {
  uint64_t address;
};

}  // namespace rl::abi
