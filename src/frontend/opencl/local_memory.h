// Lays out a kernel's local memory, and tells which memory a generic pointer is in.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "support/result.h"

namespace rl::opencl {

// Marks a variable that was in the local address space.
constexpr const char* kLocalVariable = "rl.local";

// Of the functions that placeLocalMemory lowers.
bool isMemoryFunction(llvm::StringRef name);

// Stands for the memory of a local parameter until its size is known.
llvm::Value* createLocalArgument(llvm::IRBuilderBase& builder, unsigned parameter);

// For a shader into which all has been inlined.
Status placeLocalMemory(llvm::Function& shader,
                        llvm::function_ref<uint64_t(unsigned parameter)> argumentSize);

}  // namespace rl::opencl
