// After the split, a shader is a set of functions that each start at one or more numbered sites.
#pragma once

#include "ir/views.h"

namespace rl::ir {

// Numbers on the copy of a continuation that starts with an inlined callee: which, and a site of the
// original.
constexpr const char* kCalleeNumber = "rl.callee-number";
constexpr const char* kReturnSite = "rl.return-site";

// Empty for a function that is no continuation. The shader's entry is site 0.
llvm::SmallVector<uint32_t> sitesOf(const llvm::Function& function);
void addSite(llvm::Function& continuation, uint32_t site);

// Moves a function's name, attributes, metadata and body to one of another type, and erases it. A parameter
// must be unused unless the new function has one of its type in its place.
llvm::Function& changeType(llvm::Function& function, llvm::FunctionType* type);

void createSuspend(llvm::IRBuilderBase& builder, abi::Action action);

// Replaces `position` and the rest of its block by rl.leave.
void leaveAt(llvm::Instruction* position, abi::Action action, uint32_t site = 0);

// The address of a field of the abi::Invocation.
llvm::Value* createInvocationField(llvm::IRBuilderBase& builder, size_t offset);

}  // namespace rl::ir
