// Reads one kernel of a built program into shader IR.
#pragma once

#include <map>
#include <span>

#include "ir/interface.h"
#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::opencl {

// Adds one shader to a module from ir::createModule. `code` is Program::code, and launch.h names the
// constants of `specialization`.
Result<ShaderInterface> read(std::span<const uint32_t> code, const std::string& kernel,
                             const std::map<uint32_t, uint64_t>& specialization, llvm::Module& into);

}  // namespace rl::opencl
