#include "frontend/dxil/functions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include "frontend/dxil/instructions.h"
#include "frontend/dxil/operations.h"

namespace rl::dxil {
namespace {

using llvm::BasicBlock;
using CallStack = std::vector<const llvm::Function*>;

// Phis for meanings like `model`.
Meaning createPhis(Translator& t, Meaning model) {
  model.leaves = mapLeaves([&](Scalar leaf) { return t.b.CreatePHI(leaf->getType(), 2); }, model.leaves);
  model.bounds = {};
  return model;
}

// With no input, the phis get zeros.
void addInput(const Meaning& phis, const std::optional<Meaning>& input, BasicBlock* from) {
  if (input) requireOneOrigin(phis, *input);
  for (auto [index, phi] : llvm::enumerate(phis.leaves))
    llvm::cast<llvm::PHINode>(phi)->addIncoming(
        input ? input->leaves[index] : llvm::Constant::getNullValue(phi->getType()), from);
}

// DXC keeps a block that has wave operations and ends in `break` inside its loop, by a branch on a constant
// that it hides in this variable. That is what rl.never is for.
bool isBreakCondition(const llvm::Value* condition) {
  using namespace llvm::PatternMatch;
  const llvm::Value* address = nullptr;
  return match(condition, m_SpecificICmp(llvm::CmpInst::ICMP_EQ, m_Load(m_Value(address)), m_Zero())) &&
         address->stripPointerCasts()->getName() == "dx.break.cond";
}

bool isHint(const llvm::Function& callee) {
  return callee.getName().starts_with("llvm.lifetime.") || callee.getName().starts_with("llvm.dbg.");
}

// Runs `action`, and adds the instruction's name and place to its complaint.
void blame(const Translator& t, const llvm::Instruction& instruction, auto action) {
  try {
    action();
  } catch (Failure& failure) {
    if (std::exchange(failure.namesInstruction, true)) throw;
    SourcePlace place = t.code.places.lookup(&instruction);
    std::string where = place.line ? place.file.str() + ":" + std::to_string(place.line) + ": " : "";
    std::string what = opcodeOf(instruction) ? nameOfOperation(llvm::cast<llvm::CallInst>(instruction))
                                             : instruction.getOpcodeName();
    failure.error.message = where + what + ": " + failure.error.message;
    throw;
  }
}

// One translation of one function's body.
class Body {
 public:
  Body(Translator& t, CallStack& stack, const llvm::Function& function)
      : t_(t), stack_(stack), function_(function) {}

  Meaning run(llvm::ArrayRef<Meaning> arguments) {
    require(!llvm::is_contained(stack_, &function_), "function ", plainName(function_.getName()),
            " is recursive");
    require(stack_.size() < kMaxCallDepth, "calls nest more than ", kMaxCallDepth, " deep");
    stack_.push_back(&function_);
    Meanings* outer = std::exchange(t_.locals, &meanings_);
    for (auto [parameter, argument] : llvm::zip(function_.args(), arguments))
      meanings_[&parameter] = argument;
    translateBlocks();
    t_.locals = outer;
    stack_.pop_back();
    return joinReturns();
  }

 private:
  // One block of the module may become several.
  struct Block {
    BasicBlock* first;
    BasicBlock* last;
  };

  // In this order, an instruction's operands come before it, unless it is a phi.
  void translateBlocks() {
    llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function_);
    for (const BasicBlock* block : order) blocks_[block] = {t_.newBlock()};
    t_.b.CreateBr(blocks_.at(&function_.getEntryBlock()).first);
    for (const BasicBlock* block : order) {
      enter(blocks_.at(block).first);
      for (const llvm::Instruction& instruction : *block)
        blame(t_, instruction, [&] { translate(instruction); });
      blocks_[block].last = t_.b.GetInsertBlock();
    }
    for (const BasicBlock* block : order)
      for (const llvm::PHINode& phi : block->phis()) blame(t_, phi, [&] { finishPhi(phi); });
  }

  void enter(BasicBlock* block) {
    block->moveAfter(t_.b.GetInsertBlock());
    t_.b.SetInsertPoint(block);
  }

  void translate(const llvm::Instruction& instruction) {
    t_.spend(1 + instruction.getNumOperands() / 4);
    if (SourcePlace place = t_.code.places.lookup(&instruction); place.line)
      t_.b.SetCurrentDebugLocation(t_.lines.locate(place.file, place.line, place.column));
    if (instruction.isTerminator()) return endBlock(instruction);
    Meaning meaning;
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
      meaning = startPhi(*phi);
    else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      meaning = translateCall(*call);
    else
      meaning = translateInstruction(t_, instruction);
    t_.spend(meaning.leaves.size() / 4);
    meanings_[&instruction] = std::move(meaning);
  }

  std::optional<Meaning> inputOf(const llvm::Value* value) {
    return llvm::isa<llvm::UndefValue>(value) ? std::nullopt : std::optional(t_.meaningOf(value));
  }

  Meaning startPhi(const llvm::PHINode& phi) {
    for (const llvm::Value* value : phi.incoming_values())
      if (std::optional<Meaning> input = t_.isKnown(value) ? inputOf(value) : std::nullopt)
        return createPhis(t_, *input);
    return createPhis(t_, zeroOf(phi.getType()));
  }

  void finishPhi(const llvm::PHINode& phi) {
    t_.spend(meanings_.at(&phi).leaves.size() * phi.getNumIncomingValues() / 4);
    for (auto [value, block] : llvm::zip(phi.incoming_values(), phi.blocks()))
      if (auto from = blocks_.find(block); from != blocks_.end()) {
        addInput(meanings_.at(&phi), inputOf(value), from->second.last);
        if (!llvm::isa<llvm::UndefValue>(value) || !t_.wantsChecks()) continue;
        for (Scalar leaf : meanings_.at(&phi).leaves)
          t_.undefinedInputs.push_back({llvm::cast<llvm::PHINode>(leaf), from->second.last});
      }
  }

  Meaning translateCall(const llvm::CallInst& call) {
    if (call.isInlineAsm()) refuse("inline assembly");
    const llvm::Function* callee = call.getCalledFunction();
    if (!callee || callee->isVarArg())
      refuse("a call through a pointer, or of another type than its function's");
    if (opcodeOf(call)) return translateOperation(t_, call);
    if (isHint(*callee) && call.getType()->isVoidTy()) return {};
    if (callee->isDeclaration())
      refuse("function ", plainName(callee->getName()), ", which has no definition,");
    auto arguments =
        llvm::map_to_vector<0>(call.args(), [&](const llvm::Value* value) { return t_.meaningOf(value); });
    return Body(t_, stack_, *callee).run(arguments);
  }

  BasicBlock* target(const BasicBlock* block) const { return blocks_.at(block).first; }

  void branch(const llvm::BranchInst& source) {
    BasicBlock* taken = target(source.getSuccessor(0));
    if (source.isUnconditional())
      t_.b.CreateBr(taken);
    else if (isBreakCondition(source.getCondition()))
      t_.b.CreateCondBr(ir::createOp(t_.b, ir::Op::Never), target(source.getSuccessor(1)), taken);
    else
      t_.b.CreateCondBr(t_.scalar(source.getCondition()), taken, target(source.getSuccessor(1)));
  }

  void branchByValue(const llvm::SwitchInst& source) {
    llvm::SwitchInst* choice =
        t_.b.CreateSwitch(t_.scalar(source.getCondition()), target(source.getDefaultDest()));
    for (const auto& option : source.cases())
      choice->addCase(t_.b.getInt(option.getCaseValue()->getValue()), target(option.getCaseSuccessor()));
  }

  // To reach `unreachable` is to return.
  void endBlock(const llvm::Instruction& end) {
    if (const auto* source = llvm::dyn_cast<llvm::BranchInst>(&end)) return branch(*source);
    if (const auto* source = llvm::dyn_cast<llvm::SwitchInst>(&end)) return branchByValue(*source);
    if (!llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(end)) refuse("the instruction");
    returns_.emplace_back(t_.b.GetInsertBlock(),
                          end.getNumOperands() ? inputOf(end.getOperand(0)) : std::nullopt);
  }

  Meaning joinReturns() {
    BasicBlock* exit = t_.newBlock("returned");
    enter(exit);
    for (const auto& [from, result] : returns_) llvm::BranchInst::Create(exit, from);
    if (function_.getReturnType()->isVoidTy()) return {};
    auto model = llvm::find_if(returns_, [](const auto& way) { return way.second.has_value(); });
    if (model == returns_.end()) return zeroOf(function_.getReturnType());
    Meaning phis = createPhis(t_, *model->second);
    for (const auto& [from, result] : returns_) addInput(phis, result, from);
    return phis;
  }

  Translator& t_;
  CallStack& stack_;
  const llvm::Function& function_;
  Meanings meanings_;
  llvm::DenseMap<const BasicBlock*, Block> blocks_;
  std::vector<std::pair<BasicBlock*, std::optional<Meaning>>> returns_;
};

}  // namespace

void translateEntryPoint(Translator& t, llvm::ArrayRef<Meaning> arguments) {
  CallStack stack;
  Body(t, stack, *t.entry.function).run(arguments);
}

}  // namespace rl::dxil
