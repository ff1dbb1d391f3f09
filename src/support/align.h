#pragma once

#include <concepts>
#include <type_traits>

namespace rl {

template <std::unsigned_integral T>
constexpr T divideUp(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor != 0);
}

template <std::unsigned_integral T>
constexpr T alignUp(T value, std::type_identity_t<T> alignment) {
  return divideUp(value, alignment) * alignment;
}

}  // namespace rl
