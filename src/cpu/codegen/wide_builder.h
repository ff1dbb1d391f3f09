// Builds operations on wide values, which hold one scalar for each lane.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace rl::cpu {

struct VectorShape {
  unsigned lanes;
  // Without mask registers, a wide i1 is kept as words of all zeros or all ones, as comparisons leave it.
  // LLVM would pack and unpack it at each edge.
  bool hasMaskRegisters;
  bool hasMaskedLoads = true;
};

// A wide aggregate is a structure of wide members.
class WideBuilder : public llvm::IRBuilder<> {
 public:
  WideBuilder(llvm::BasicBlock* entry, VectorShape shape) : IRBuilder(entry), entry_(entry), shape_(shape) {}

  unsigned lanes() const { return shape_.lanes; }
  bool hasMaskRegisters() const { return shape_.hasMaskRegisters; }
  bool hasMaskedLoads() const { return shape_.hasMaskedLoads; }
  llvm::VectorType* vectorOf(llvm::Type* type) const { return llvm::FixedVectorType::get(type, lanes()); }
  llvm::Type* wideType(llvm::Type* type);
  llvm::AllocaInst* createVariable(llvm::Type* type, const llvm::Twine& name = "");

  // Between the wide form of a value and a plain vector; they differ only for i1.
  llvm::Value* toWide(llvm::Value* vector);
  llvm::Value* toCondition(llvm::Value* mask);

  llvm::Value* splat(llvm::Value* scalar);
  llvm::Value* blend(llvm::Value* mask, llvm::Value* chosen, llvm::Value* other);
  llvm::Value* extractLane(llvm::Value* wide, llvm::Type* type, llvm::Value* lane);
  llvm::Value* insertLane(llvm::Value* wide, llvm::Value* scalar, llvm::Value* lane);
  llvm::Constant* laneNumbers(llvm::IntegerType* type, uint64_t scale = 1) const;

  // An i32 with one bit for each lane, and back.
  llvm::Value* maskToBits(llvm::Value* mask);
  llvm::Value* bitsToMask(llvm::Value* bits);
  llvm::Value* anyLane(llvm::Value* mask);
  llvm::Value* everyLane(llvm::Value* mask) { return CreateNot(anyLane(CreateNot(mask))); }

  // Runs `usual` if the condition holds and otherwise `rare`, and joins the values that they give.
  using Values = llvm::SmallVector<llvm::Value*>;
  Values branch(llvm::Value* condition, llvm::function_ref<Values()> usual,
                llvm::function_ref<Values()> rare);
  // Once the function is complete, moves into those rare paths what only they need.
  void sinkIntoRareBlocks();

  // Runs `body(lane)` for each lane of a mask that is not empty, and collects its results, if any.
  llvm::Value* forEachLane(llvm::Value* mask, llvm::function_ref<llvm::Value*(llvm::Value*)> body);

  llvm::BasicBlock* createBlock(const llvm::Twine& name);

 private:
  llvm::Value* member(llvm::Value* aggregate, unsigned index);

  llvm::BasicBlock* entry_;
  VectorShape shape_;
  llvm::SmallPtrSet<llvm::BasicBlock*, 8> rareBlocks_;
};

}  // namespace rl::cpu
