// Loads and stores whose lanes have different addresses or values.
//
// Hardware gathers are slow and AVX2 has no scatter, so each lane moves up to four neighbouring words in one
// access, and the words are transposed. Where the addresses are a progression, they are not taken from a
// vector at all.
#pragma once

#include <map>

#include "cpu/codegen/lane_addresses.h"
#include "cpu/codegen/progressions.h"

namespace rl::cpu {

class WideMemory {
 public:
  WideMemory(WideBuilder& builder, const Divergence& divergence, WideValues& values,
             const Progressions& progressions)
      : builder_(builder), divergence_(divergence), values_(values), progressions_(progressions) {}

  // Declares a parameter to be `memory` plus each lane's entry of the array `offsets`, valid in idle lanes
  // too.
  void addParameter(llvm::Argument* parameter, llvm::Value* memory, llvm::Value* offsets);
  void addVariable(llvm::AllocaInst& variable);

  void startBlock(llvm::Value* mask);

  // Whether `access` can be moved together with `first`.
  bool canMerge(llvm::Instruction& first, llvm::Instruction& access) const;

  // Takes one access, or several that can be merged.
  void emit(llvm::ArrayRef<llvm::Instruction*> accesses);

  // Lane by lane, with plain loads and stores.
  llvm::Value* emitUnlocked(llvm::AtomicRMWInst& atomic);

 private:
  using Lanes = LaneAddresses::Lanes;
  using Words = std::map<int64_t, llvm::Value*>;  // wide words by byte offset
  using Values = WideBuilder::Values;
  using LanesAt = llvm::function_ref<Lanes(int64_t offset)>;

  llvm::SmallVector<llvm::Value*, 4> transpose(llvm::ArrayRef<llvm::Value*> rows);

  void loadWords(LanesAt lanesAt, bool mayReadAhead, Words& words);
  void storeWords(LanesAt lanesAt, const Words& words);

  // These give the value of each load.
  Values emitLoads(llvm::ArrayRef<llvm::Instruction*> loads, LanesAt lanesAt);
  Values emitStores(llvm::ArrayRef<llvm::Instruction*> stores, LanesAt lanesAt);
  Values emitAtLanes(llvm::Instruction& access, const Lanes& addresses);
  Values emitByLane(llvm::ArrayRef<llvm::Instruction*> accesses, LanesAt lanesAt);
  Values emitByRow(llvm::ArrayRef<llvm::Instruction*> accesses, const Progression& bases, bool isMasked);
  std::optional<Values> emitFromBuffer(llvm::ArrayRef<llvm::Instruction*> loads);
  Values emitScattered(llvm::ArrayRef<llvm::Instruction*> accesses);
  Values emitProgressing(llvm::ArrayRef<llvm::Instruction*> accesses, const Progression& bases);
  Values emitInterleaved(llvm::Instruction& access, llvm::Value& variable);

  WideBuilder& builder_;
  const Divergence& divergence_;
  WideValues& values_;
  const Progressions& progressions_;
  llvm::Value* mask_ = nullptr;
  LaneAddresses addresses_{builder_, divergence_, values_};
  llvm::DenseMap<llvm::Value*, llvm::Value*> interleaved_;  // where each starts
};

}  // namespace rl::cpu
