// Widens the instructions of one block, phis and terminator aside.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

#include "cpu/codegen/wide_calls.h"
#include "cpu/codegen/wide_memory.h"

namespace rl::cpu {

class Widener {
 public:
  Widener(WideBuilder& builder, const Divergence& divergence, WideValues& values, WideMemory& memory,
          Progressions& progressions)
      : builder_(builder),
        divergence_(divergence),
        values_(values),
        memory_(memory),
        progressions_(progressions),
        calls_(builder, values) {}

  // The mask may be empty only if `isSafeWithoutLanes` holds.
  void widen(llvm::BasicBlock& block, llvm::Value* mask);

  // Whether the block is so short and harmless that a branch round it would cost more.
  static bool isSafeWithoutLanes(llvm::BasicBlock& block);
  // So rarely that not even one lane of a batch is likely to.
  static bool isRarelyEntered(const llvm::BasicBlock& block);

 private:
  llvm::Instruction* widenAccesses(llvm::Instruction& first);
  void define(llvm::Instruction& instruction);
  llvm::Value* widenValue(llvm::Instruction& instruction);
  llvm::Value* widenSubgroupOperation(llvm::CallInst& call);
  llvm::Value* widenDerivative(llvm::CallInst& call);
  llvm::Value* widenArithmetic(llvm::Instruction& instruction);
  llvm::Value* widenRareCondition(llvm::ICmpInst& comparison);
  llvm::Value* widenDivision(llvm::Instruction& division);
  llvm::Value* widenAtomic(llvm::AtomicRMWInst& atomic);
  llvm::Value* widenIntrinsic(llvm::IntrinsicInst& intrinsic);
  llvm::Value* widenExtremeOfHalves(llvm::IntrinsicInst& extreme);
  llvm::Value* widenSaturation(llvm::IntrinsicInst& conversion);
  llvm::Value* vector(llvm::Value* original);
  llvm::Instruction* repeat(llvm::Instruction& instruction,
                            llvm::function_ref<llvm::Value*(llvm::Use&)> operand);

  WideBuilder& builder_;
  const Divergence& divergence_;
  WideValues& values_;
  WideMemory& memory_;
  Progressions& progressions_;
  WideCalls calls_;
  llvm::Value* mask_ = nullptr;
};

}  // namespace rl::cpu
