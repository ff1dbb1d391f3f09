#include "passes/payload_shadows.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace rl::passes {
namespace {

// Its result depends on its operands alone.
bool computes(const Instruction& instruction) {
  if (instruction.getType()->isVoidTy() || ir::opOf(instruction)) return false;
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return !instruction.mayReadOrWriteMemory();
  return none_of(call->args(), [](const Use& operand) { return operand->getType()->isPointerTy(); });
}

bool copies(const Use& use) {
  const User* user = use.getUser();
  return isa<PHINode, BitCastInst, FreezeInst, InsertElementInst, ExtractElementInst, InsertValueInst,
             ExtractValueInst>(user) ||
         (isa<SelectInst>(user) && use.getOperandNo() != 0) ||
         // A boolean in memory is a word.
         (isa<SelectInst>(user) && isa<ConstantInt>(user->getOperand(1)) &&
          isa<ConstantInt>(user->getOperand(2))) ||
         (isa<ZExtInst>(user) && use->getType()->isIntegerTy(1)) ||
         (isa<ICmpInst>(user) && isa<LoadInst>(use.get()) && isa<Constant>(user->getOperand(1)));
}

// The values that `follows` leads to from these.
DenseSet<Value*> reachedFrom(ArrayRef<LoadInst*> reads, function_ref<bool(const Use&)> follows) {
  DenseSet<Value*> reached(from_range, reads);
  for (SmallVector<Value*> pending(reads); !pending.empty();)
    for (Use& use : pending.pop_back_val()->uses())
      if (follows(use) && reached.insert(use.getUser()).second) pending.push_back(use.getUser());
  return reached;
}

class Follower {
 public:
  Follower(Function& shader, CheckBuilder& builder, const Shadows& shadows)
      : shader_(shader), b_(builder), shadows_(shadows) {}

  void run() {
    SmallVector<Instruction*> order;
    SmallVector<LoadInst*> reads;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&shader_))
      append_range(order, make_pointer_range(*block));
    for (Instruction* instruction : order)
      if (auto* load = dyn_cast<LoadInst>(instruction); load && shadowAt(load->getPointerOperand()))
        reads.push_back(load);
    for (LoadInst* load : reads) noteRead(*load);
    dependents_ =
        reachedFrom(reads, [](const Use& use) { return computes(*cast<Instruction>(use.getUser())); });
    copies_ = reachedFrom(reads, copies);

    clearShadows();
    used_ = b_.addVariable(b_.getInt32(0), "unwritten");
    for (Instruction* instruction : order) visit(*instruction);
    for (auto [phi, number] : phis_)
      for (auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
        number->addIncoming(numberOf(value), from);
    for (Instruction* end : ends_) reportAt(*end);
  }

 private:
  struct Read {
    DebugLoc location;
    std::string field;
  };

  // --- Memory.

  const Shadow* shadowAt(Value* address) const {
    auto found = shadows_.find(getUnderlyingObject(address, /*MaxLookup=*/0));
    return found == shadows_.end() ? nullptr : &found->second;
  }

  Value* shadowAddress(Value* address) {
    return b_.CreatePtrAdd(address, b_.CreateNeg(shadowAt(address)->distance));
  }
  Type* shadowType(Type* type) { return b_.getIntNTy(shader_.getDataLayout().getTypeStoreSizeInBits(type)); }

  void clearShadows() {
    b_.SetInsertPoint(startOfCode(shader_));
    for (const auto& [owner, shadow] : shadows_)
      if (auto* variable = dyn_cast<AllocaInst>(owner))
        b_.CreateMemSet(variable, b_.getInt8(0), shadow.size, variable->getAlign());
  }

  void markUnwritten(CallInst& marker) {
    Value* payload = marker.getArgOperand(0);
    if (const Shadow* shadow = shadowAt(payload))
      b_.CreateMemSet(shadowAddress(payload), b_.getInt8(-1), shadow->size,
                      getUnderlyingObject(payload)->getPointerAlignment(shader_.getDataLayout()));
    marker.eraseFromParent();
  }

  void writeBytes(MemIntrinsic& write) {
    if (!shadowAt(write.getRawDest())) return;
    Value* to = shadowAddress(write.getRawDest());
    if (auto* copy = dyn_cast<MemTransferInst>(&write); copy && shadowAt(copy->getRawSource()))
      b_.CreateMemMove(to, write.getDestAlign(), shadowAddress(copy->getRawSource()), copy->getSourceAlign(),
                       write.getLength());
    else
      b_.CreateMemSet(to, b_.getInt8(0), write.getLength(), write.getDestAlign());
  }

  std::string fieldAt(Value* address) const {
    const Shadow& shadow = *shadowAt(address);
    int64_t offset = 0;
    if (!shadows_.contains(GetPointerBaseWithConstantOffset(address, offset, shader_.getDataLayout())))
      return "an element of the payload";
    offset -= shadow.start;
    for (const ir::PayloadField& field : shadow.fields)
      if (!field.name.empty() && uint64_t(offset - field.offset) < field.count * field.bits / 8)
        return "`" + field.name + "`";
    return "the payload's field at offset " + std::to_string(offset);
  }

  void noteRead(LoadInst& load) {
    const Read read{load.getDebugLoc(), fieldAt(load.getPointerOperand())};
    if (reads_.empty() || reads_.back().location != read.location || reads_.back().field != read.field)
      reads_.push_back(read);
    indices_[&load] = reads_.size() - 1;
  }

  Value* read(LoadInst& load) {
    Value* address = load.getPointerOperand();
    Value* shadow = b_.CreateAlignedLoad(shadowType(load.getType()), shadowAddress(address), load.getAlign());
    return b_.CreateSelect(b_.CreateIsNull(shadow), b_.getInt32(0), numberOfRead(indices_.at(&load)));
  }

  // Whether the statement copies all of a structure, as into a buffer.
  bool copiesWhole(StoreInst& store) const {
    size_t count = count_if(*store.getParent(), [&](Instruction& other) {
      return isa<StoreInst>(other) && other.getDebugLoc() == store.getDebugLoc() &&
             copies_.contains(other.getOperand(0));
    });
    return any_of(make_second_range(shadows_), [&](const Shadow& shadow) {
      if (shadow.fields.empty()) return count > 1 && count * sizeof(uint32_t) >= shadow.size;
      size_t scalars = 0;
      for (const ir::PayloadField& field : shadow.fields) scalars += field.count;
      return shadow.fields.size() > 1 && count >= scalars;
    });
  }

  void write(StoreInst& store) {
    Value *value = store.getValueOperand(), *address = store.getPointerOperand();
    const bool isPrivate =
        shadowAt(address) || isa<AllocaInst>(getUnderlyingObject(address, /*MaxLookup=*/0));
    const bool isCopy = copies_.contains(value) && (isPrivate || copiesWhole(store));
    use(address);
    if (!isCopy) use(value);
    if (!shadowAt(address)) return;
    Value* isUnwritten = isCopy ? b_.CreateIsNotNull(numberOf(value)) : b_.getFalse();
    b_.CreateAlignedStore(b_.CreateSExt(isUnwritten, shadowType(value->getType())), shadowAddress(address),
                          store.getAlign());
  }

  // --- Values. Each read has a bit of its own if they all fit a word. Otherwise the highest number wins, so
  // the first read has it.

  bool hasBits() const { return reads_.size() <= 32; }
  ConstantInt* numberOfRead(size_t index) { return b_.getInt32(hasBits() ? 1u << index : ~uint32_t(index)); }
  Value* numberOf(Value* value) { return numbers_.lookup_or(value, b_.getInt32(0)); }

  Value* either(Value* first, Value* second) {
    if (first == second || first == b_.getInt32(0)) return second;
    if (second == b_.getInt32(0)) return first;
    return hasBits() ? b_.CreateOr(first, second) : b_.CreateBinaryIntrinsic(Intrinsic::umax, first, second);
  }

  void use(Value* value) {
    if (Value* number = numbers_.lookup(value)) b_.CreateStore(either(b_.read(used_), number), used_);
  }

  // `false && x` does not depend on x.
  Value* combineConditions(Instruction& logic) {
    Value* number = either(numberOf(logic.getOperand(0)), numberOf(logic.getOperand(1)));
    for (Value* operand : logic.operand_values()) {
      Value* decides = logic.getOpcode() == Instruction::Or ? operand : b_.CreateNot(operand);
      number =
          b_.CreateSelect(b_.CreateAnd(decides, b_.CreateIsNull(numberOf(operand))), b_.getInt32(0), number);
    }
    return number;
  }

  Value* combine(Instruction& instruction) {
    if (auto* phi = dyn_cast<PHINode>(&instruction))
      return phis_.emplace_back(phi, b_.CreatePHI(b_.getInt32Ty(), phi->getNumIncomingValues())).second;
    if (auto* choice = dyn_cast<SelectInst>(&instruction);
        choice && !choice->getCondition()->getType()->isVectorTy())
      return either(numberOf(choice->getCondition()),
                    b_.CreateSelect(choice->getCondition(), numberOf(choice->getTrueValue()),
                                    numberOf(choice->getFalseValue())));
    if (instruction.getType()->isIntegerTy(1) &&
        is_contained({Instruction::And, Instruction::Or}, instruction.getOpcode()))
      return combineConditions(instruction);
    Value* number = b_.getInt32(0);
    for (Value* operand : instruction.operand_values()) number = either(number, numberOf(operand));
    return number;
  }

  void visit(Instruction& instruction) {
    b_.SetInsertPoint(&instruction);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) return write(*store);
    if (ir::opOf(instruction) == ir::Op::CheckUnwritten) return markUnwritten(cast<CallInst>(instruction));
    if (computes(instruction)) {
      if (dependents_.contains(&instruction)) define(instruction, combine(instruction));
      return;
    }
    for (Value* operand : instruction.operand_values()) use(operand);
    if (dependents_.contains(&instruction)) define(instruction, read(cast<LoadInst>(instruction)));
    if (auto* bytes = dyn_cast<MemIntrinsic>(&instruction)) writeBytes(*bytes);
    if (isa<ReturnInst>(instruction) || ir::hasProperty(instruction, ir::kEndsShader))
      ends_.push_back(&instruction);
  }

  void define(Instruction& instruction, Value* number) { numbers_[&instruction] = number; }

  void reportAt(Instruction& end) {
    if (reads_.empty()) return;
    b_.SetInsertPoint(&end);
    Value* number = b_.read(used_);
    Instruction* reported =
        SplitBlockAndInsertIfThen(b_.CreateIsNotNull(number), &end, false,
                                  MDBuilder(shader_.getContext()).createUnlikelyBranchWeights());
    for (auto [index, read] : enumerate(reads_)) {
      b_.SetInsertPoint(reported);
      b_.SetCurrentDebugLocation(read.location);
      Value* own = numberOfRead(index);
      b_.callHostIf(b_.CreateICmpEQ(hasBits() ? b_.CreateAnd(number, own) : number, own),
                    abi::Event::UnwrittenPayload, {}, read.field);
    }
  }

  Function& shader_;
  CheckBuilder& b_;
  const Shadows& shadows_;
  DenseSet<Value*> dependents_, copies_;  // of reads, which both include
  DenseMap<Value*, Value*> numbers_;
  SmallVector<std::pair<PHINode*, PHINode*>> phis_;
  SmallVector<Read> reads_;
  DenseMap<LoadInst*, size_t> indices_;  // into `reads_`
  SmallVector<Instruction*> ends_;
  AllocaInst* used_ = nullptr;  // the number of a read whose value has been used
};

}  // namespace

void followUnwrittenValues(Function& shader, CheckBuilder& builder, const Shadows& shadows) {
  if (!shadows.empty()) return Follower(shader, builder, shadows).run();
  for (CallInst* marker : ir::collect<ir::OpCall<ir::Op::CheckUnwritten>>(shader)) marker->eraseFromParent();
}

}  // namespace rl::passes
