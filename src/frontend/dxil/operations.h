// The dx.op operations. Each family has a table of those that it translates.
#pragma once

#include <span>

#include "frontend/dxil/translator.h"

namespace rl::dxil {

// A call whose operands fit its operation's signature. They count from the one after the opcode.
struct Call {
  Scalar operator[](unsigned index) const { return operands[index].leaves[0]; }
  Leaves slice(unsigned first, unsigned count) const;
  // Must be below `limit`.
  uint32_t constant(unsigned index, uint64_t limit = UINT64_MAX) const;
  bool isUndefined(unsigned index) const {
    return llvm::isa<llvm::UndefValue>(source.getArgOperand(index + 1));
  }
  // Lets operations be fused unless the call is `precise`.
  llvm::FastMathFlags flags() const;

  Translator& t;
  Builder& b;
  const llvm::CallInst& source;
  llvm::SmallVector<Meaning, 0> operands;
  llvm::Type* type = nullptr;  // the overloaded one
};

enum Trait : unsigned {
  kFlushes = 1,    // its operands and results obey the denormal mode
  kUsesWave = 2,   // its result depends on the other lanes of the wave
  kUsesQuads = 4,  // its lanes are those of a quad
};

// Operands are written in these letters:
//   b i1   c i8   w i16   i i32   l i64   h half   f float   d double   t the overloaded type
//   H a handle   P a pointer   S a structure of numbers
// The overloaded type is that of the first `t`, or else that of the result's first leaf.
struct Operation {
  uint32_t opcode;
  std::string_view name;
  std::string_view operands;
  std::string_view overloads;
  Meaning (*translate)(Call&);
  unsigned traits = 0;
};

std::span<const Operation> arithmeticOperations();
std::span<const Operation> bufferOperations();
std::span<const Operation> handleOperations();
std::span<const Operation> rayOperations();
std::span<const Operation> textureOperations();
std::span<const Operation> threadOperations();

// Null if it is not supported.
const Operation* findOperation(uint64_t opcode);
std::string nameOfOperation(const llvm::CallInst& call);
Meaning translateOperation(Translator& t, const llvm::CallInst& call);

}  // namespace rl::dxil
