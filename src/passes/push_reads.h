// Finds the loads whose words the runtime could read before the shader starts.
#pragma once

#include "ir/views.h"
#include "passes/push_info.h"
#include "passes/push_options.h"

namespace rl::passes {

struct ConstantRead {
  llvm::LoadInst* load;
  ConstantBuffer buffer;
  uint32_t offset, words;
  // Null for a stateless load. The load gives zeros unless the buffer reaches `end`.
  ir::BufferAddressOp* access;
  uint64_t end;
};

// In program order.
std::vector<ConstantRead> findConstantReads(llvm::Function& shader, const PushOptions& options);

}  // namespace rl::passes
