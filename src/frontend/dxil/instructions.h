// LLVM's own instructions, with Direct3D's rules.
#pragma once

#include "frontend/common/integers.h"
#include "frontend/dxil/translator.h"

namespace rl::dxil {

// Any instruction but a phi, a call and one that ends a block.
Meaning translateInstruction(Translator& t, const llvm::Instruction& instruction);

// Dividing by zero sets all bits, of a remainder too.
Scalar divideOrOnes(Builder& b, Binop opcode, Scalar x, Scalar y);

// Meanings that meet in a phi or a select must be of one variable or resource.
void requireOneOrigin(const Meaning& first, const Meaning& second);

}  // namespace rl::dxil
