// From the bitcode of a DXIL program to shader IR.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <span>

#include "frontend/dxil/binder.h"
#include "ir/interface.h"

namespace rl::dxil {

struct Request {
  std::span<const uint8_t> bitcode;
  std::string_view entryPoint;  // mangled or not; empty for the only one
  std::optional<Stage> stage;
};

// Adds one shader to the module. The result lists no resources: the binder has seen those that it uses.
Result<ShaderInterface> translate(const Request& request, Binder& binder, llvm::Module& into);

}  // namespace rl::dxil
