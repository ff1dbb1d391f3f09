// Lays out the numbers that a caller gives as a shader declares them.
#pragma once

#include "raylathe/argument.h"

namespace raylathe {

constexpr uint64_t kMaxValueSize = 16 << 20;

// The bits of the number as a scalar of that type.
Result<uint64_t> encode(const Number& number, const DataType& type);

// Takes numbers or bytes, and gives `type.size` bytes.
Result<Bytes> encode(const Argument& argument, const DataType& type);

}  // namespace raylathe
