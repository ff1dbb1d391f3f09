// Turns the control flow of one invocation into that of a batch.
//
// Blocks are emitted in BlockNest's order. A block that some lanes may skip is guarded, together with all
// that it dominates, by a branch that is taken when no lane enters:
//
//   if (c) A else B; C     =>     m = mask & c;   if (any(m)) A under m
//                                 m = mask & ~c;  if (any(m)) B under m
//                                 C under mask
//
// A uniform branch leaves the mask alone and sets a scalar flag. Masks, flags and phis pass through
// variables, which are promoted to registers at the end.
#pragma once

#include "cpu/codegen/widen.h"

namespace rl::cpu {

class Lineariser {
 public:
  Lineariser(WideBuilder& builder, const passes::BlockNest& nest, const llvm::LoopInfo& loops,
             const Divergence& divergence, WideValues& values, Widener& widener)
      : builder_(builder),
        nest_(nest),
        loops_(loops),
        divergence_(divergence),
        values_(values),
        widener_(widener) {}

  // Emits the whole function at the builder's position, and returns its wide result.
  llvm::Value* run(llvm::Value* mask);

  llvm::ArrayRef<llvm::AllocaInst*> variables() const { return allVariables_; }

 private:
  // A guard or a loop that is closed once the nest's position `end` is reached.
  struct Scope {
    unsigned end;
    llvm::BasicBlock* target;
    llvm::BasicBlock* header;  // null for a guard
  };

  llvm::AllocaInst* createVariable(llvm::Type* type, const llvm::Twine& name);
  llvm::Value* load(llvm::AllocaInst* variable);
  void reset(llvm::BasicBlock* block);
  void resetChildren(unsigned position, bool afterLoop);
  void guard(llvm::Value* isEntered, const passes::BlockNest::Node& node);
  void enter(unsigned position);
  void close(const Scope& scope);
  void presetPhis(unsigned position);
  void leave(llvm::BasicBlock* block);
  void followEdge(llvm::BasicBlock* from, llvm::BasicBlock* to, llvm::Value* isTaken, llvm::Value* mask);
  llvm::Value* inFormOf(const llvm::PHINode& phi, llvm::Value* incoming) const {
    return divergence_.varies(&phi) ? values_.wide(incoming) : values_.get(incoming);
  }
  llvm::Value* maskOf(const llvm::BasicBlock* block) const {
    return masks_.at(divergence_.planOf(block).maskOwner);
  }

  WideBuilder& builder_;
  const passes::BlockNest& nest_;
  const llvm::LoopInfo& loops_;
  const Divergence& divergence_;
  WideValues& values_;
  Widener& widener_;
  llvm::SmallVector<Scope> scopes_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::Value*> masks_;
  llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*> variables_;  // of a block's mask or flag, or of a phi
  llvm::DenseMap<const llvm::PHINode*, llvm::Value*> presets_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> reached_;
  llvm::SmallVector<llvm::AllocaInst*> allVariables_;
  llvm::AllocaInst* result_ = nullptr;
};

}  // namespace rl::cpu
