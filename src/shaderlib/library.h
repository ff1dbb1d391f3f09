// The two forms of the shader library.
#pragma once

#include <span>
#include <string_view>

namespace rl::shaderlib {

std::string_view bitcode();

struct NativeFunction {
  std::string_view name;
  void* address;
};

// The routines that are too large to inline. They serve one invocation, keep no pointer, and write only to
// their result or their image.
std::span<const NativeFunction> nativeFunctions();

}  // namespace rl::shaderlib
