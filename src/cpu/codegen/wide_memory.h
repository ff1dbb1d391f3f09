// Loads and stores whose lanes have different addresses or values.
//
// Hardware gathers are slow and AVX2 has no scatter, so each lane moves up to four neighbouring words in one
// access, and the words are transposed. Idle lanes are pointed at scratch memory, so nothing branches.
#pragma once

#include <map>

#include "cpu/codegen/wide_values.h"

namespace rl::cpu {

class WideMemory {
 public:
  WideMemory(WideBuilder& builder, const Divergence& divergence, WideValues& values)
      : builder_(builder), divergence_(divergence), values_(values) {}

  // Declares a parameter to be `memory` plus each lane's entry of the array `offsets`, valid in idle lanes
  // too.
  void addParameter(llvm::Argument* parameter, llvm::Value* memory, llvm::Value* offsets);
  void addVariable(llvm::AllocaInst& variable);

  void startBlock(llvm::Value* mask);

  // Whether `access` can be moved together with `first`.
  bool canMerge(llvm::Instruction& first, llvm::Instruction& access) const;

  // Takes one access, or several that can be merged.
  void emit(llvm::ArrayRef<llvm::Instruction*> accesses);

 private:
  using Lanes = llvm::SmallVector<llvm::Value*, 16>;
  using Words = std::map<int64_t, llvm::Value*>;  // wide words by byte offset

  Lanes redirectIdleLanes(llvm::Value* addresses, int64_t offset);
  Lanes laneAddresses(llvm::Value* base, int64_t offset, bool isLoad);
  llvm::SmallVector<llvm::Value*, 4> transpose(llvm::ArrayRef<llvm::Value*> rows);

  void loadWords(llvm::Value* base, Words& words);
  void storeWords(llvm::Value* base, const Words& words);
  void emitLoads(llvm::ArrayRef<llvm::Instruction*> loads);
  void emitStores(llvm::ArrayRef<llvm::Instruction*> stores);
  void emitAtLanes(llvm::Instruction& access, const Lanes& addresses);
  void emitInterleaved(llvm::Instruction& access, llvm::Value& variable);

  WideBuilder& builder_;
  const Divergence& divergence_;
  WideValues& values_;
  llvm::Value* mask_ = nullptr;
  llvm::AllocaInst* scratch_ = nullptr;
  llvm::AllocaInst* addresses_ = nullptr;
  llvm::DenseMap<llvm::Value*, std::pair<llvm::Value*, llvm::Value*>> parameters_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> interleaved_;              // where each starts
  llvm::DenseMap<std::pair<llvm::Value*, int64_t>, Lanes> blockLanes_;  // by base and window
};

}  // namespace rl::cpu
