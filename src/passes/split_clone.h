// Makes the function for one site.
#pragma once

#include "passes/frame_layout.h"

namespace rl::passes {

// A spilled value, once all its uses in the shader go through `variable`.
struct Spill {
  llvm::AllocaInst* variable;
  llvm::BasicBlock* definingBlock;
  uint64_t offset;
  llvm::BitVector stops;
};

// A shader whose blocks share nothing across a stop but variables.
struct SplitShader {
  llvm::Function& shader;
  std::vector<Stop> stops;
  std::vector<Spill> spills;
  llvm::MapVector<const llvm::Value*, uint64_t> frameOffsets;  // of variables
};

llvm::Function* cloneContinuation(const SplitShader& split, uint32_t site);

}  // namespace rl::passes
