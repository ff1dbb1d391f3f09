// An extension of the language that has declarations and a library of its own.
#pragma once

#include <string_view>

#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::opencl {

struct Extension {
  std::string_view header;   // every program starts with this text, which defines the extension's macro
  std::string_view library;  // bitcode for spir64; what a program calls of it is linked in
  // Runs after that, on the module as clang made it: with address spaces, and nothing inlined. It may leave
  // calls to rl.* operations and to OpenCL's built-in functions.
  Status (*resolve)(llvm::Module& module);
};

}  // namespace rl::opencl
