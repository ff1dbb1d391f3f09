#include "cpu/codegen/cut_functions.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "cpu/codegen/partition.h"
#include "ir/ops.h"
#include "ir/values.h"
#include "passes/subprograms.h"

using namespace llvm;

namespace rl::cpu {
namespace {

constexpr unsigned kLeastParts = 8;
constexpr uint32_t kFinished = 0;
constexpr Align kMemoryAlignment = Align::Constant<64>();

// Enough in any data layout, since the target's is not set yet.
uint64_t roomFor(Type* type, const DataLayout& layout) {
  if (!type->isAggregateType()) return PowerOf2Ceil(layout.getTypeStoreSize(type));
  uint64_t largest = 1;
  for (Type* member : type->subtypes()) largest = std::max(largest, roomFor(member, layout));
  return PowerOf2Ceil(largest *
                      (type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements()));
}

// What the parts share: the function's variables, and the values that pass between them.
class SharedMemory {
 public:
  uint64_t size() const { return size_; }

  uint64_t add(uint64_t size, Align alignment) {
    size_ = alignTo(size_, alignment) + size;
    return size_ - size;
  }

  // The first parts of successive calls must not fall.
  uint64_t lend(uint64_t size, unsigned firstPart, unsigned lastPart) {
    std::multimap<unsigned, uint64_t>& lent = lent_[size];
    const bool isOneFree = !lent.empty() && lent.begin()->first < firstPart;
    const uint64_t offset =
        isOneFree ? lent.extract(lent.begin()).mapped() : add(size, commonAlignment(kMemoryAlignment, size));
    lent.emplace(lastPart, offset);
    return offset;
  }

 private:
  uint64_t size_ = 0;
  std::map<uint64_t, std::multimap<unsigned, uint64_t>> lent_;  // offsets by size, and then by last part
};

class Cutter {
 public:
  Cutter(Function& whole, unsigned partSize) : whole_(whole), partition_(partition(whole, partSize)) {}

  void run() {
    BasicBlock* start = &whole_.getEntryBlock();
    const SmallVector variables = ir::collect<AllocaInst>(whole_);
    for (AllocaInst* variable : variables) {
      offsets_[variable] = memory_.add(ir::sizeOf(*variable), variable->getAlign());
      alignment_ = std::max(alignment_, variable->getAlign());
    }
    if (!whole_.getReturnType()->isVoidTy())
      resultOffset_ = memory_.add(roomFor(whole_.getReturnType(), layout_), kMemoryAlignment);

    for (ArrayRef<BasicBlock*> blocks : partition_.parts) createPart(blocks);
    const uint32_t first = addEntry(start);
    for (ArrayRef<BasicBlock*> blocks : partition_.parts)
      for (BasicBlock* block : blocks) cutEdges(*block);
    for (Function* part : parts_) dominators_[part].recalculate(*part);
    for (auto [index, part] : enumerate(parts_)) storeSharedValues(*part, index);
    for (Function* part : parts_)
      for (BasicBlock& block : *part) fetchOperands(block);
    for (AllocaInst* variable : variables) variable->eraseFromParent();

    for (Function* part : parts_) passes::giveOwnSubprogram(*part, whole_.getSubprogram());
    whole_.setSubprogram(nullptr);
    callParts(first);
  }

 private:
  // --- Control. A part takes the function's parameters, the memory, and the number of an edge.

  static SwitchInst& entriesOf(Function& part) { return *cast<SwitchInst>(part.front().getTerminator()); }

  void createPart(ArrayRef<BasicBlock*> blocks) {
    SmallVector<Type*> parameters(whole_.getFunctionType()->params());
    parameters.append({builder_.getPtrTy(), builder_.getInt32Ty()});
    Function* part =
        Function::Create(FunctionType::get(builder_.getInt32Ty(), parameters, false),
                         Function::InternalLinkage, whole_.getName() + ".part", whole_.getParent());
    part->setDoesNotThrow();
    startBlock(*part, "entry");
    builder_.CreateSwitch(part->getArg(parameters.size() - 1), createBlock(*part, "none"));
    IRBuilder<>(&part->back()).CreateUnreachable();
    for (BasicBlock* block : blocks) part->splice(part->end(), &whole_, block->getIterator());
    parts_.push_back(part);
  }

  static BasicBlock* createBlock(Function& function, const Twine& name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  BasicBlock* startBlock(Function& function, const Twine& name) {
    builder_.SetInsertPoint(createBlock(function, name));
    return builder_.GetInsertBlock();
  }

  // Gives the number of the edge, and leaves the builder in the block from which it now comes.
  uint32_t addEntry(BasicBlock* to) {
    entriesOf(*to->getParent()).addCase(builder_.getInt32(++edges_), startBlock(*to->getParent(), "in"));
    builder_.CreateBr(to);
    return edges_;
  }

  void cutEdges(BasicBlock& from) {
    Instruction* end = from.getTerminator();
    if (auto* exit = dyn_cast<ReturnInst>(end)) {
      if (Value* result = exit->getReturnValue()) store(result, resultOffset_, exit->getIterator());
      return ReplaceInstWithInst(exit, ReturnInst::Create(from.getContext(), builder_.getInt32(kFinished)));
    }
    for (unsigned side : seq(end->getNumSuccessors())) {
      BasicBlock* to = end->getSuccessor(side);
      if (to->getParent() == from.getParent()) continue;
      const uint32_t edge = addEntry(to);
      for (PHINode& phi : to->phis())
        phi.setIncomingBlock(phi.getBasicBlockIndex(&from), builder_.GetInsertBlock());
      end->setSuccessor(side, startBlock(*from.getParent(), "out"));
      builder_.CreateRet(builder_.getInt32(edge));
    }
  }

  void callParts(uint32_t firstEdge) {
    builder_.SetCurrentDebugLocation({});
    BasicBlock* entry = startBlock(whole_, "entry");
    AllocaInst* memory =
        builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), memory_.size()), nullptr, "shared");
    memory->setAlignment(alignment_);
    BasicBlock* choose = createBlock(whole_, "choose");
    builder_.CreateBr(choose);

    BasicBlock* finished = startBlock(whole_, "finished");
    if (Type* type = whole_.getReturnType(); type->isVoidTy())
      builder_.CreateRetVoid();
    else
      builder_.CreateRet(builder_.CreateLoad(type, ir::createOffset(builder_, memory, resultOffset_)));

    builder_.SetInsertPoint(choose);
    PHINode* next = builder_.CreatePHI(builder_.getInt32Ty(), parts_.size() + 1, "next");
    next->addIncoming(builder_.getInt32(firstEdge), entry);
    SwitchInst* choice = builder_.CreateSwitch(next, finished);
    SmallVector<Value*> operands(make_pointer_range(whole_.args()));
    operands.append({memory, next});
    for (Function* part : parts_) {
      BasicBlock* call = startBlock(whole_, "call");
      for (auto edge : entriesOf(*part).cases()) choice->addCase(edge.getCaseValue(), call);
      next->addIncoming(builder_.CreateCall(part, operands), call);
      builder_.CreateBr(choose);
    }
  }

  // --- Values.

  Value* addressAt(uint64_t offset) {
    return ir::createOffset(builder_, builder_.GetInsertBlock()->getParent()->getArg(whole_.arg_size()),
                            offset);
  }

  Align alignmentOf(Type* type) const { return commonAlignment(kMemoryAlignment, roomFor(type, layout_)); }

  void store(Value* value, uint64_t offset, BasicBlock::iterator position) {
    builder_.SetInsertPoint(position);
    builder_.CreateAlignedStore(value, addressAt(offset), alignmentOf(value->getType()));
  }

  // Not so if the block is in another part, or if a way to it leaves this part and comes back.
  bool isAtHand(const Instruction& value, const BasicBlock& block) const {
    const Function* part = value.getFunction();
    return block.getParent() == part && dominators_.at(part).dominates(value.getParent(), &block);
  }

  void storeSharedValues(Function& part, unsigned index) {
    for (Instruction* value : ir::collect<Instruction>(part)) {
      const auto last = partition_.lastPart.find(value);
      if (last == partition_.lastPart.end() || isa<AllocaInst>(value) ||
          all_of(value->uses(), [&](const Use& use) { return isAtHand(*value, *ir::blockOfUse(use)); }))
        continue;
      offsets_[value] = memory_.lend(roomFor(value->getType(), layout_), index, last->second);
      store(value, offsets_[value], *value->getInsertionPointAfterDef());
    }
  }

  void fetchOperands(BasicBlock& block) {
    DenseMap<Value*, Value*> fetched;
    auto fetch = [&](Use& use, Instruction& user) {
      if (auto* parameter = dyn_cast<Argument>(use))
        return use.set(block.getParent()->getArg(parameter->getArgNo()));
      const auto place = offsets_.find(use);
      const bool isVariable = isa<AllocaInst>(use);
      if (place == offsets_.end() || (!isVariable && isAtHand(cast<Instruction>(*use), block))) return;
      Value*& value = fetched[use];
      if (!value) {
        builder_.SetInsertPoint(&user);
        value = addressAt(place->second);
        if (!isVariable)
          value = builder_.CreateAlignedLoad(use->getType(), value, alignmentOf(use->getType()));
      }
      use.set(value);
    };
    for (Instruction& user : make_range(block.getFirstNonPHIIt(), block.end()))
      for (Use& use : user.operands()) fetch(use, user);
    for (BasicBlock* next : successors(&block))
      for (PHINode& phi : next->phis())
        for (Use& use : phi.incoming_values())
          if (phi.getIncomingBlock(use) == &block) fetch(use, *block.getTerminator());
  }

  Function& whole_;
  const DataLayout& layout_ = whole_.getDataLayout();
  const Partition partition_;
  IRBuilder<> builder_{whole_.getContext()};
  SmallVector<Function*> parts_;
  std::map<const Function*, DominatorTree> dominators_;
  uint32_t edges_ = kFinished;
  SharedMemory memory_;
  Align alignment_ = kMemoryAlignment;
  DenseMap<Value*, uint64_t> offsets_;  // of variables and shared values
  uint64_t resultOffset_ = 0;
};

}  // namespace

Expected<CutFunctionsPass> CutFunctionsPass::parse(StringRef parameters) {
  CutFunctionsPass pass;
  if (!parameters.empty() && (parameters.getAsInteger(10, pass.partSize) || pass.partSize == 0))
    return createStringError("the parameter must be a number of instructions");
  return pass;
}

PreservedAnalyses CutFunctionsPass::run(Module& module, ModuleAnalysisManager& analyses) const {
  FunctionAnalysisManager& functions =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  auto isHuge = [&](Function* function) { return function->getInstructionCount() > kLeastParts * partSize; };
  const SmallVector<Function*> huge = filter_to_vector(make_pointer_range(module), isHuge);
  for (Function* function : huge) {
    // Much of what the vectoriser leaves is dead, and would no longer seem so once it is stored.
    ADCEPass().run(*function, functions);
    functions.clear();
    if (isHuge(function)) Cutter(*function, partSize).run();
  }
  return huge.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

}  // namespace rl::cpu
