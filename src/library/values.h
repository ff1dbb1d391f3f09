// Takes arguments apart, and lays out their numbers as a shader declares them.
#pragma once

#include "raylathe/argument.h"

namespace raylathe {

constexpr uint64_t kMaxValueSize = 16 << 20;

// Null if the argument is anything else.
const Resource* soleResource(const Argument& argument);

inline bool isMissing(const Argument& argument) {
  return std::holds_alternative<std::monostate>(argument.content);
}

// The bits of the number as a scalar of that type.
Result<uint64_t> encode(const Number& number, const DataType& type);

// Takes numbers or bytes, and gives `type.size` bytes.
Result<Bytes> encode(const Argument& argument, const DataType& type);

// Root constants have no type: an integer becomes a uint32 or an int32, and any other number a float32.
Result<Bytes> encodeWords(const Argument& argument, uint32_t words);

Result<uint32_t> heapIndexOf(const Argument& argument);

}  // namespace raylathe
