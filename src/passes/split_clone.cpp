#include "passes/split_clone.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/continuations.h"
#include "ir/values.h"
#include "passes/promote_variables.h"
#include "passes/subprograms.h"

using namespace llvm;

namespace rl::passes {
namespace {

class Cloner {
 public:
  Cloner(const SplitShader& split, uint32_t site)
      : split_(split),
        site_(site),
        function_(Function::Create(FunctionType::get(Type::getVoidTy(split.shader.getContext()), false),
                                   Function::ExternalLinkage, split.shader.getName() + "." + Twine(site),
                                   split.shader.getParent())),
        entry_(BasicBlock::Create(function_->getContext(), "entry", function_)) {}

  Function* run() {
    cloneRegion(site_ ? split_.stops[site_ - 1].resume : &split_.shader.getEntryBlock());
    giveOwnSubprogram(*function_, split_.shader.getSubprogram());
    dominators_.recalculate(*function_);
    for (const Spill& spill : split_.spills) {
      if (!clones_.count(spill.variable)) continue;
      if (site_ && spill.stops[site_ - 1]) fill(spill);
      store(spill);
      temporaries_.push_back(cast<AllocaInst>(clones_[spill.variable]));
    }
    promote(temporaries_, dominators_);
    LoopInfo loops(dominators_);
    for (LoadInst* load : fills_) sink(load, loops);
    return function_;
  }

 private:
  void cloneRegion(BasicBlock* start) {
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : regionFrom(start)) {
      blocks.push_back(CloneBasicBlock(block, clones_, "", function_));
      clones_[block] = blocks.back();
    }
    IRBuilder<> builder(entry_);
    frame_ = ir::createOp(builder, ir::Op::Frame);
    builder.CreateBr(blocks.front());

    for (auto [index, stop] : enumerate(split_.stops)) {
      auto* suspend = cast_or_null<ir::SuspendOp>(clones_.lookup(stop.suspend));
      if (!suspend) continue;
      BasicBlock* block = suspend->getParent();
      block->getTerminator()->eraseFromParent();
      new UnreachableInst(block->getContext(), block);
      ir::leaveAt(suspend, suspend->action(), index + 1);
      exits_.emplace_back(index, block);
    }
    for (BasicBlock* block : blocks) {
      for (PHINode& phi : block->phis())
        phi.removeIncomingValueIf([&](unsigned i) { return !clones_.count(phi.getIncomingBlock(i)); }, false);
      for (Instruction& instruction : *block) {
        instruction.setMetadata(LLVMContext::MD_loop, nullptr);
        for (Value* operand : instruction.operand_values())
          if (auto* variable = dyn_cast<AllocaInst>(operand)) cloneVariable(variable);
        RemapInstruction(&instruction, clones_, RF_NoModuleLevelChanges);
      }
    }
  }

  void cloneVariable(AllocaInst* variable) {
    if (clones_.count(variable)) return;
    IRBuilder<> builder(entry_->getTerminator());
    auto inFrame = split_.frameOffsets.find(variable);
    clones_[variable] = inFrame != split_.frameOffsets.end()
                            ? ir::createOffset(builder, frame_, inFrame->second)
                            : builder.Insert(variable->clone(), variable->getName());
  }

  // Narrow values fill a word, so that they can move together with their neighbours.
  static Type* typeInFrame(Type* type) {
    return type->isIntegerTy() && type->getIntegerBitWidth() < 32 ? Type::getInt32Ty(type->getContext())
                                                                  : type;
  }

  void fill(const Spill& spill) {
    IRBuilder<> builder(entry_->getTerminator());
    Type* type = spill.variable->getAllocatedType();
    fills_.push_back(
        builder.CreateLoad(typeInFrame(type), ir::createOffset(builder, frame_, spill.offset), "fill"));
    builder.CreateStore(builder.CreateTrunc(fills_.back(), type), clones_[spill.variable]);
  }

  // A value that this continuation does not define is in the frame already. One that it defines on all paths
  // to its stops is stored there, and any other where it is defined.
  void store(const Spill& spill) {
    auto* definition = cast_or_null<BasicBlock>(clones_.lookup(spill.definingBlock));
    if (!definition) return;
    SmallVector<BasicBlock*> places;
    for (auto [stop, block] : exits_)
      if (spill.stops[stop]) places.push_back(block);
    if (any_of(places, [&](BasicBlock* block) { return !dominators_.dominates(definition, block); }))
      places = {definition};
    for (BasicBlock* block : places) {
      Instruction* end = block->getTerminator();
      IRBuilder<> builder(isa<UnreachableInst>(end) ? end->getPrevNode() : end);
      Type* type = spill.variable->getAllocatedType();
      Value* value = builder.CreateZExt(builder.CreateLoad(type, clones_[spill.variable]), typeInFrame(type));
      builder.CreateStore(value, ir::createOffset(builder, frame_, spill.offset));
    }
  }

  // Moves a fill down to where it is needed, but into no loop. A candidate, say, needs few of the values.
  void sink(Instruction* value, const LoopInfo& loops) {
    if (value->hasOneUse() && isa<TruncInst>(value->user_back())) sink(value->user_back(), loops);
    BasicBlock* target = nullptr;
    for (Use& use : value->uses())
      target =
          target ? dominators_.findNearestCommonDominator(target, ir::blockOfUse(use)) : ir::blockOfUse(use);
    if (!target) return;
    while (loops.getLoopFor(target)) target = dominators_[target]->getIDom()->getBlock();
    if (target != value->getParent()) value->moveBefore(target->getFirstNonPHIIt());
  }

  const SplitShader& split_;
  uint32_t site_;
  Function* function_;
  BasicBlock* entry_;
  Value* frame_ = nullptr;
  ValueToValueMapTy clones_;
  DominatorTree dominators_;
  SmallVector<std::pair<size_t, BasicBlock*>> exits_;  // by stop
  SmallVector<LoadInst*> fills_;
  SmallVector<AllocaInst*> temporaries_;
};

}  // namespace

Function* cloneContinuation(const SplitShader& split, uint32_t site) { return Cloner(split, site).run(); }

}  // namespace rl::passes
