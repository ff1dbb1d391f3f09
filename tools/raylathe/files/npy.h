// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "raylathe/data_type.h"
#include "support/result.h"

namespace rl::tool {

using Shape = std::vector<uint64_t>;

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr uint64_t kMaxArraySize = uint64_t{1} << 40;

// Little-endian, and in C's order.
struct Array {
  raylathe::DataType type;  // a number, or a structure whose arrays have no gaps
  Shape shape;
  std::string bytes;
};

// The product of `factor` and the sides. Fails past kMaxArraySize.
Result<uint64_t> sizeOf(const Shape& shape, uint64_t factor = 1);

// As Python prints it.
std::string describe(const Shape& shape);

// Reorders big-endian numbers and Fortran's order. Booleans become bytes.
Result<Array> decodeNpy(std::string file);

// What comes before the array's bytes.
std::string npyHeader(const Array& array);

}  // namespace rl::tool
