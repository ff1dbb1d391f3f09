// Finds calls to OpenCL's built-in functions, most of which are overloaded and so have mangled names.
#pragma once

#include <llvm/IR/Module.h>

#include "ir/ops.h"

namespace rl::opencl {

// "sin" of "_Z3sinf". A name that is not mangled stays as it is.
llvm::StringRef plainNameOf(const llvm::Function& function);

// The plain name of the callee if that is a declaration, and otherwise empty.
llvm::StringRef builtinNameOf(const llvm::CallInst& call);

// Of the first parameter, or of what it points to.
bool takesUnsigned(const llvm::CallInst& call);

// The function and all that it calls, directly or not; declarations too.
llvm::SmallVector<const llvm::Function*> reachableFrom(const llvm::Function& function);

// Replaces each call to a built-in function for which `lower(builder, call, name)` is not null. For a call
// with no result, any value will do.
void lowerBuiltinCalls(
    llvm::Function& function,
    llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::CallInst&, llvm::StringRef)> lower);

}  // namespace rl::opencl
