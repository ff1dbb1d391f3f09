// What a module's shaders are compiled for, besides running. Each wish is set on the empty module.
#pragma once

#include <llvm/IR/Module.h>

#include <array>
#include <optional>

namespace rl::ir {

// An attribute of a shader: what a profile or a ray log calls it.
constexpr const char* kName = "rl.name";

void askForRayLog(llvm::Module& module);
bool wantsRayLog(const llvm::Module& module);

// Front ends describe functions and variables, nothing is optimised, and shaders are not split. With an ID,
// the debugger sees only that invocation.
void askForDebugger(llvm::Module& module, std::optional<std::array<uint32_t, 3>> id);
bool servesDebugger(const llvm::Module& module);
std::optional<std::array<uint32_t, 3>> debuggedIdOf(const llvm::Module& module);

}  // namespace rl::ir
