#pragma once

#include <string>

namespace rl::fuzz {

// A small change to a DXIL program in LLVM's text, such that LLVM can still write it as bitcode.
std::string mutateAssembly(std::string_view text, unsigned seed);

}  // namespace rl::fuzz
