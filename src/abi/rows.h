// The two sides of a copy between boxes of bytes, such as regions of images.
#pragma once

#include <stdint.h>

namespace rl::abi {

// Rows of bytes, in planes.
struct Rows {
  uint64_t address = 0;
  uint64_t rowPitch = 0;
  uint64_t planePitch = 0;

  constexpr uint64_t at(uint32_t plane, uint32_t row) const {
    return address + plane * planePitch + row * rowPitch;
  }
};

struct RowCounts {
  uint64_t rowSize = 0;
  uint32_t rows = 1;  // in each plane
  uint32_t planes = 1;

  bool operator==(const RowCounts&) const = default;
};

}  // namespace rl::abi
