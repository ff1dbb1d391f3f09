// Where a shader's payload and hit attributes are: among its parameters, and in its frame.
#pragma once

#include <llvm/IR/Function.h>

namespace rl::passes {

// Null where the shader has none. For a callable shader, the payload is its callable data.
llvm::Argument* payloadOf(llvm::Function& shader);
llvm::Argument* hitAttributesOf(llvm::Function& shader);

// How much of abi::FrameArguments the shader's frame must leave alone.
uint32_t argumentSizeOf(llvm::Function& shader);

}  // namespace rl::passes
