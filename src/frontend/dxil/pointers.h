// Variables, and pointers that cannot leave them.
//
// An index is clamped to its array. In groupshared memory, one that was out of range also makes reads give
// zero and loses writes, unless the module calls it in bounds. In checking mode every such index does.
#pragma once

#include <llvm/IR/Operator.h>

#include "frontend/dxil/translator.h"

namespace rl::dxil {

Meaning globalVariable(Translator& t, const llvm::GlobalVariable& variable);
Meaning localVariable(Translator& t, const llvm::AllocaInst& variable);
Meaning parameterVariable(Translator& t, Parameter parameter, uint64_t size);

Meaning advance(Translator& t, Meaning pointer, const llvm::GEPOperator& step);

// Loads, stores and atomics.
Meaning access(Translator& t, const llvm::Instruction& instruction);

// A copy of what a pointer points to, in a variable of its own that is padded to whole words.
struct Copy {
  Scalar address;
  uint64_t size;
};
Copy copyOf(Translator& t, const Meaning& pointer);

// Runs `action` with the address of a whole variable that holds what `pointer` points to, and may change.
void lend(Translator& t, const Meaning& pointer, const std::function<void(Scalar)>& action);

}  // namespace rl::dxil
