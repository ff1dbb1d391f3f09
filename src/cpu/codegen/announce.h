// Tells gdb and perf about machine code that no file holds.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "support/result.h"

namespace rl::cpu {

// `sections` has the address of each loaded section of the ELF object. The debugger knows the code for as
// long as the result lives.
Result<std::shared_ptr<void>> announceToDebugger(std::string_view object,
                                                 const std::map<std::string, uint64_t>& sections);

struct CodeRange {
  uint64_t address, size;
};

// Adds to /tmp/perf-PID.map, where perf looks.
Status announceToPerf(std::span<const CodeRange> functions, std::string name);

}  // namespace rl::cpu
