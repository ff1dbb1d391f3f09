// The parts of a continuation's lowering that back ends share.
#pragma once

#include "ir/views.h"

namespace rl::passes {

struct BuiltinSource {
  llvm::Value* globals;
  llvm::Value* invocation;
  std::array<uint32_t, 3> workgroupSize;
  uint32_t subgroupSize;
};

// Derives a built-in from the invocation's ID and the size of the launch.
llvm::Value* createBuiltin(llvm::IRBuilderBase& builder, const BuiltinSource& source, ir::Builtin which,
                           unsigned axis = 0);

// Makes a continuation whose type has become i32 return abi::packOutcome at each of its ends.
void returnOutcomes(llvm::Function& function, llvm::function_ref<uint32_t(uint32_t site)> renumber);

}  // namespace rl::passes
