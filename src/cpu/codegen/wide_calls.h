// A batch calls the shader library's general routines through their twins, which serve eight lanes at once.
#pragma once

#include "cpu/codegen/wide_values.h"

namespace rl::cpu {

bool callsGeneralRoutine(const llvm::Instruction& instruction);

class WideCalls {
 public:
  WideCalls(WideBuilder& builder, WideValues& values) : builder_(builder), values_(values) {}

  // Gives the wide result, or null if the routine has none.
  llvm::Value* emit(llvm::CallInst& call, llvm::Value* mask);

  // A result is a vector, which LLVM casts and takes apart. Null if the instruction does neither.
  llvm::Value* widenUseOfResult(llvm::Instruction& instruction);

 private:
  void storeOperands(llvm::CallInst& call, unsigned firstLane);

  WideBuilder& builder_;
  WideValues& values_;
  llvm::AllocaInst* memory_ = nullptr;  // the result, then the operands; all calls share it
};

}  // namespace rl::cpu
