// Any operand may be malformed, so the reader throws, and `read` turns the exception into a Result.
// LLVM is built without exceptions: never throw from a callback that it calls.
#pragma once

#include "support/result.h"

namespace rl::spirv {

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

// The value under `id`, which is a `what`.
auto& lookUp(auto& map, uint32_t id, const char* what) {
  auto found = map.find(id);
  require(found != map.end(), "%", id, " is not ", what);
  return found->second;
}

}  // namespace rl::spirv
