// Ray flags that are the same at every trace of a pipeline are a constant in the shaders that ask for them.
#pragma once

#include <optional>

#include "passes/runner.h"

namespace rl::passes {

// What some traces pass as their flags.
struct TracedFlags {
  std::optional<uint32_t> first;  // empty if there is no trace
  bool vary = false;

  void add(const TracedFlags& other);
};

// Consumes a front end's module. A trace that hands on its incoming flags adds nothing.
Result<TracedFlags> findTracedFlags(llvm::Module& module);

void foldIncomingFlags(llvm::Module& module, uint32_t flags);

}  // namespace rl::passes
