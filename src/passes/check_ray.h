// The check of a ray, which traces and queries share.
#pragma once

#include "passes/check_builder.h"

namespace rl::passes {

// Asks the host about a ray that may be faulty, or whose structure it has not approved yet, and gives the
// abi::Verdict. `structure` becomes 0 unless that is Proceed. `ray` is origin, tmin, direction and tmax.
llvm::Value* judgeRay(CheckBuilder& builder, abi::Event event, llvm::Use& structure, llvm::Value* flags,
                      llvm::ArrayRef<llvm::Value*> ray);

}  // namespace rl::passes
