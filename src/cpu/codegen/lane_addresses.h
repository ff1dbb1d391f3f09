// Turns a varying address into one scalar address for each lane.
//
// Idle lanes are pointed at scratch memory, so no access needs a branch. Addresses within the worker's memory
// stay offsets of 32 bits, which take half the vector work of pointers.
#pragma once

#include "cpu/codegen/wide_values.h"

namespace rl::cpu {

class LaneAddresses {
 public:
  using Lanes = llvm::SmallVector<llvm::Value*, 16>;

  LaneAddresses(WideBuilder& builder, const Divergence& divergence, WideValues& values)
      : builder_(builder), divergence_(divergence), values_(values) {}

  // Declares a parameter to be `memory` plus each lane's entry of the array `offsets`, valid in idle lanes
  // too.
  void addParameter(llvm::Argument* parameter, llvm::Value* memory, llvm::Value* offsets);

  // Forgets the addresses found so far, which may not be reused from here on.
  void restart(llvm::Value* mask);

  // For an access of up to four words at `offset` from a value of the scalar function.
  Lanes at(llvm::Value* base, int64_t offset, bool isLoad);

  // Idle lanes will find the scratch memory at `offset` from their address.
  Lanes redirectIdleLanes(llvm::Value* addresses, int64_t offset);

  // For a wide word of offsets that are all safe.
  Lanes from(llvm::Value* start, llvm::Value* offsets, bool areSigned);

  Lanes displaced(Lanes lanes, int64_t offset);

 private:
  struct Parameter {
    llvm::Value *memory, *offsets;
  };

  llvm::Value* putInMemory(llvm::Value* vector);
  Lanes fromArray(llvm::Value* start, llvm::Value* array, bool areSigned);
  std::optional<Parameter> asParameter(llvm::Value* address);
  std::optional<Parameter> asWideOffsets(llvm::Value* address);
  Lanes redirected(llvm::Value* base, int64_t window);

  WideBuilder& builder_;
  const Divergence& divergence_;
  WideValues& values_;
  llvm::Value* mask_ = nullptr;
  llvm::AllocaInst* scratch_ = nullptr;
  llvm::AllocaInst* vector_ = nullptr;
  llvm::DenseMap<llvm::Value*, Parameter> parameters_;
  llvm::DenseMap<std::pair<llvm::Value*, int64_t>, Lanes> found_;  // by base and window
};

}  // namespace rl::cpu
