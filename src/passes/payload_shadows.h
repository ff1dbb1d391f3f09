// Finds the use of a payload field that nothing has written.
//
// A payload's shadow has a byte for each of its bytes, which is not 0 while that is unwritten. Reading such a
// byte is no fault yet: programs copy payloads whole, and compilers read ahead of a condition. So each value
// that depends on a read carries that read's number, or 0 if all was written. It is reported once it decides
// a branch or an address, is passed to an operation, or is stored other than as a copy.
//
// The report is made at the shader's end, with the read's location, so the code in between has no new branch.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "ir/checks.h"
#include "passes/check_builder.h"

namespace rl::passes {

struct Shadow {
  llvm::Value* distance = nullptr;  // an i64: how far before its payload it lies
  uint32_t size = 0;
  std::vector<ir::PayloadField> fields;
  uint64_t start = 0;  // of the payload in its variable
};

// By variable or parameter.
using Shadows = llvm::MapVector<llvm::Value*, Shadow>;

// Also lowers rl.check.unwritten. A variable without one counts as written. All blocks must be reachable.
void followUnwrittenValues(llvm::Function& shader, CheckBuilder& builder, const Shadows& shadows);

}  // namespace rl::passes
