// Lays out a kernel's local memory, and tells which memory a generic pointer is in.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "support/result.h"

namespace rl::opencl {

// Marks a variable that was in the local address space.
constexpr const char* kLocalVariable = "rl.local";

// Of the functions that are lowered here.
bool isMemoryFunction(llvm::StringRef name);

// Stands for the memory of a local parameter until its size is known.
llvm::Value* createLocalArgument(llvm::IRBuilderBase& builder, unsigned parameter, llvm::Align alignment);

// Makes local variables of those, and of the library's scratch memory. For a shader into which all has been
// inlined.
void declareLocalMemory(llvm::Function& shader,
                        llvm::function_ref<uint64_t(unsigned parameter)> argumentSize);

// Follows declareLocalMemory.
Status placeLocalMemory(llvm::Function& shader);

}  // namespace rl::opencl
