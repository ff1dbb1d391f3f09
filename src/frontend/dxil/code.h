// The functions that one shader reaches, read and verified.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <set>

namespace rl::dxil {

struct SourcePlace {
  llvm::StringRef file;
  uint32_t line = 0;  // 0 if it is not known
  uint32_t column = 0;
};

struct Code {
  std::set<uint64_t> opcodes;  // of its dx.op calls
  // The module's own debug information is dropped, so that a fault in it does no harm.
  llvm::DenseMap<const llvm::Instruction*, SourcePlace> places;
};

Code loadCode(llvm::Function& entry);

// As loadCode would for any shader, but it ignores errors.
void loadEveryFunction(llvm::Module& module);

// Of a call to a dx.op function.
std::optional<uint64_t> opcodeOf(const llvm::Value& value);

}  // namespace rl::dxil
