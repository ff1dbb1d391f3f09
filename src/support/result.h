// The result type that all layers return, and ways to make errors and pass them on.
#pragma once

#include <sstream>
#include <string>
#include <utility>

#include "raylathe/result.h"

namespace rl {

using raylathe::Error;
using raylathe::ErrorKind;
using raylathe::Result;
using raylathe::Status;

template <class... Parts>
Error makeError(ErrorKind kind, const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return {kind, text.str()};
}

template <class... Parts>
Error invalidInput(const Parts&... parts) {
  return makeError(ErrorKind::InvalidInput, parts...);
}

template <class... Parts>
Error unsupported(const Parts&... parts) {
  return makeError(ErrorKind::Unsupported, parts...);
}

}  // namespace rl

// Gives a Result's value, or returns its error from the enclosing function.
#define RL_TRY(...)                       \
  ({                                      \
    auto rlTried = (__VA_ARGS__);         \
    if (!rlTried) return rlTried.error(); \
    std::move(*rlTried);                  \
  })
