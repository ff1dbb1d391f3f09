// The numbers that an invocation passes to its shader's `emit`.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

namespace rl::test {

using Row = std::vector<double>;

Row row(auto... values) { return {double(values)...}; }

// In a buffer, a row starts with its length.
inline Row rowIn(std::span<const float> buffer) {
  const auto length = size_t(buffer[0]);
  if (length >= buffer.size()) throw std::runtime_error("an invocation emitted too much");
  return {&buffer[1], &buffer[1] + length};
}

}  // namespace rl::test
