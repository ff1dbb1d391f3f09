// Runs clang, in a process of its own.
#pragma once

#include "frontend/opencl/program.h"

namespace rl::opencl {

struct ClangOutput {
  std::string bitcode;  // for spir64, not optimised, with full debug information
  std::string warnings;
};

// `header` is included before the text.
Result<ClangOutput> runClang(std::string_view text, const std::string& path, std::string_view header,
                             const BuildOptions& options);

}  // namespace rl::opencl
