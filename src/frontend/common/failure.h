// Any operand may be malformed, so a reader throws, and `attempt` turns the exception into a Result.
// LLVM is built without exceptions: never throw from a callback that it calls.
#pragma once

#include "support/result.h"

namespace rl::frontend {

struct Failure {
  Error error;
  bool namesInstruction = false;
};

template <class... Parts>
[[noreturn, gnu::noinline]] void invalid(const Parts&... parts) {
  throw Failure{invalidInput(parts...)};
}

template <class... Parts>
[[noreturn, gnu::noinline]] void refuse(const Parts&... parts) {
  throw Failure{unsupported(parts..., " is not supported")};
}

template <class... Parts>
void require(bool condition, const Parts&... complaint) {
  if (!condition) invalid(complaint...);
}

auto attempt(auto action) -> Result<decltype(action())> {
  try {
    return action();
  } catch (const Failure& failure) {
    return failure.error;
  }
}

}  // namespace rl::frontend
