// The two forms of the shader library.
#pragma once

#include <span>
#include <string_view>

namespace rl::shaderlib {

std::string_view bitcode();

// The routines of general.h, which are too large to inline.
constexpr bool isGeneralRoutine(std::string_view name) { return name.starts_with("rl_general_"); }

// Ends the name of a general routine's WideRoutine.
constexpr std::string_view kWideSuffix = ".wide";

struct NativeFunction {
  std::string_view name;
  void* address;
};

// The general routines and their wide twins. They keep no pointer, and write only to their image.
std::span<const NativeFunction> nativeFunctions();

}  // namespace rl::shaderlib
