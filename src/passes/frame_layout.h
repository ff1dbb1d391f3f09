// A shader's frame: its arguments, then the variables that outlast a stop, then spills.
#pragma once

#include "passes/split_liveness.h"

namespace rl::passes {

struct FrameEntry {
  llvm::Instruction* value;  // a variable, or a spilled value
  uint64_t offset;
  uint64_t size;
};

struct FrameLayout {
  uint64_t argumentSize = 0;
  std::vector<FrameEntry> variables;
  std::vector<FrameEntry> spills;  // values that are never live together share bytes
  uint64_t spillSize = 0;
  uint64_t size = 0;

  void print(llvm::raw_ostream& out) const;
};

FrameLayout layOutFrame(llvm::Function& shader, const Crossings& spilled);

}  // namespace rl::passes
