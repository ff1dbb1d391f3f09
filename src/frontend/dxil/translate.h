// From the bitcode of a DXIL program to shader IR.
#pragma once

#include <llvm/IR/Module.h>

#include <span>

#include "frontend/dxil/binder.h"
#include "ir/interface.h"

namespace rl::dxil {

// Adds one shader to the module. The result lists no resources: the binder has seen those that it uses.
Result<ShaderInterface> translate(std::span<const uint8_t> bitcode, std::string_view symbol, Binder& binder,
                                  llvm::Module& into);

}  // namespace rl::dxil
