// printf. A kernel only records its arguments, and the host formats them. A format or a string is its
// offset in Program::strings.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::opencl {

// Gathers the program's strings in one variable, and gives its bytes.
Result<std::string> lowerPrinting(llvm::Module& module);

// The text of the records in `slots`, by work-item and then in the order of its calls.
std::string formatRecords(std::span<const uint64_t> slots, std::string_view strings);

}  // namespace rl::opencl
