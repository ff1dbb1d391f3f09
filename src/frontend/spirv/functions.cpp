#include "frontend/spirv/functions.h"

#include <deque>
#include <set>

#include "frontend/spirv/float_controls.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"
#include "frontend/spirv/variables.h"

namespace rl::spirv {
namespace {

struct Loop {
  llvm::BasicBlock* header;
  Id merge;
  Loop* outer;
  uint64_t forksBefore;
  bool keepsExitsInside = false;  // see rl.never
};

// An edge out of `innermost`, and out of all loops around it if the edge ends the function.
struct LoopExit {
  llvm::BasicBlock* from;
  llvm::BasicBlock* to;
  const Loop* innermost;
  bool endsFunction;
};

// Each OpPhi has a variable, which a predecessor sets to the operand at `word`. SROA makes it a phi again.
struct PhiInput {
  const Instruction* phi;
  unsigned word;
};

struct Block {
  llvm::BasicBlock* code = nullptr;
  std::optional<Loop*> loop;  // the innermost one; known once an earlier block has named this one
  std::vector<PhiInput> phiInputs;
};

// Of the instructions translated so far.
struct Counts {
  uint64_t forks = 0;  // choices other than whether to leave a loop
  uint64_t crossLane = 0;
  uint64_t atomics = 0;
};

struct CallStack {
  Translator& t;
  DebugLines& lines;
  std::vector<Id> functions;
  Counts counts;
};

// One translation of one function's body.
class Call {
 public:
  Call(CallStack& stack, std::span<const Id> arguments, const Type* returned)
      : stack_(stack), t_(stack.t), arguments_(arguments), exit_(t_.newBlock("returned")) {
    if (!returned || returned->kind == Kind::Void) return;
    result_ = allocate(t_, *returned, "result");
    storeZero(t_, *result_);
  }

  std::optional<Value> run(Id function) {
    const std::vector<Instruction>& body = lookUp(t_.binary.functions, function, "a function");
    require(!llvm::is_contained(stack_.functions, function), "function %", function, " is recursive");
    require(stack_.functions.size() < kMaxCallDepth, "calls nest more than ", kMaxCallDepth, " deep");
    stack_.functions.push_back(function);
    llvm::DebugLoc site = t_.b.getCurrentDebugLocation();
    for (const Instruction& instruction : body) t_.visit(instruction, [&] { survey(); });
    stack_.lines.enter(function);
    for (const Instruction& instruction : body) t_.visit(instruction, [&] { translate(); });
    require(block_ && hasEnded(), "function %", function, " does not end with a whole block");
    stack_.lines.leave();
    stack_.functions.pop_back();
    for (const LoopExit& exit : loopExits_) keepInside(exit);
    enter(exit_);
    t_.b.SetCurrentDebugLocation(site);
    return result_ ? std::optional(load(t_, *result_)) : std::nullopt;
  }

 private:
  void survey() {
    if (t_.opcode() == Op::OpLabel) blocks_[t_.word(1)].code = t_.newBlock();
    if (t_.opcode() != Op::OpPhi) return;
    Pointer slot = allocate(t_, t_.resultType(), "phi");
    t_.inPrologue([&] { storeZero(t_, slot); });
    phiSlots_.emplace(t_.word(2), slot);
    for (unsigned word = 3; word < t_.size(); word += 2)
      blocks_[t_.word(word + 1)].phiInputs.push_back({&t_.instruction(), word});
  }

  void translate() {
    if (stack_.lines.translate()) return;
    if (t_.opcode() == Op::OpLabel) return startBlock();
    if (t_.opcode() == Op::OpFunctionParameter) {
      require(!block_ && !arguments_.empty(), "the call has no argument for it");
      t_.defineAs(arguments_.front());
      arguments_ = arguments_.subspan(1);
      return;
    }
    require(block_ && !hasEnded(), "it is outside any block");
    stack_.counts.crossLane += isCrossLane(t_);
    stack_.counts.atomics += t_.opcode() >= Op::OpAtomicLoad && t_.opcode() <= Op::OpAtomicXor;
    for (bool (*family)(Translator&) :
         {translateMemory, translateArithmetic, translateComposite, translateConversion,
          translateLinearAlgebra, translateImage, translateAtomic, translateSubgroup, translateRayQuery,
          translateRayTracing, translateFragment, translatePrinting})
      if (family(t_)) return flushResult(t_);
    translateControl();
  }

  void translateControl() {
    switch (t_.opcode()) {
      case Op::OpExtInst:
        translateGlsl(t_);
        return flushResult(t_);
      case Op::OpVariable:
        require(spv::StorageClass(t_.word(3)) == spv::StorageClass::Function,
                "its storage class must be Function");
        return defineVariable(t_);
      case Op::OpPhi:
        return t_.define(load(t_, phiSlots_.at(t_.word(2))));
      case Op::OpFunctionCall:
        if (auto result = Call(stack_, t_.instruction().wordsFrom(4), &t_.resultType()).run(t_.word(3)))
          t_.define(*result);
        return;
      case Op::OpSelectionMerge:
        return place(blockAt(1), loop());
      case Op::OpLoopMerge:
        return startLoop();
      case Op::OpBranch:
      case Op::OpBranchConditional:
      case Op::OpSwitch:
        return branch();
      case Op::OpReturnValue:
        require(result_.has_value(), "the function returns nothing");
        store(t_, *result_, t_.value(1, *result_->pointee));
        [[fallthrough]];
      case Op::OpReturn:
      case Op::OpUnreachable:
        return leaveFunction(exit_);
      case Op::OpKill:
      case Op::OpTerminateInvocation:
        return endShader(ir::Op::Terminate);
      case Op::OpIgnoreIntersectionKHR:
      case Op::OpIgnoreIntersectionNV:
        return endShader(ir::Op::IgnoreHit);
      case Op::OpTerminateRayKHR:
      case Op::OpTerminateRayNV:
        return endShader(ir::Op::EndSearch);
      default:
        refuse("the instruction");
    }
  }

  bool hasEnded() const { return t_.b.GetInsertBlock()->getTerminator(); }
  Loop* loop() const { return block_->loop.value_or(nullptr); }

  Block& blockAt(unsigned word) {
    Block& block = blocks_[t_.word(word)];
    require(block.code, "%", t_.word(word), " is not a block of this function");
    return block;
  }

  static void place(Block& block, Loop* loop) {
    if (!block.loop) block.loop = loop;
  }

  void enter(llvm::BasicBlock* code) {
    code->moveAfter(&t_.function.back());
    t_.b.SetInsertPoint(code);
  }

  void startBlock() {
    Block& block = blockAt(1);
    require(arguments_.empty(), "the call has too many arguments");
    if (!block_) t_.b.CreateBr(block.code);
    require(hasEnded(), "the block before it has no end");
    block_ = &block;
    beforeBlock_ = stack_.counts;
    enter(block.code);
  }

  void startLoop() {
    place(blockAt(1), loop());
    block_->loop = &loops_.emplace_back(block_->code, t_.word(1), loop(), beforeBlock_.forks);
    place(blockAt(2), loop());
  }

  // Code on the way out of a loop must run in its own iteration if it has a cross-lane instruction, or if it
  // may release a lock that other lanes spin on. Other loops are left alone, so that they can be unrolled.
  void markLoopsAroundBlock() {
    const Counts& now = stack_.counts;
    bool hasAtomic = now.atomics > beforeBlock_.atomics;
    if (!hasAtomic && now.crossLane == beforeBlock_.crossLane) return;
    for (Loop* around = loop(); around; around = around->outer) {
      t_.spend(1);
      around->keepsExitsInside |= hasAtomic || now.forks > around->forksBefore;
    }
  }

  void keepInside(LoopExit exit) {
    for (const Loop* left = exit.innermost; left; left = exit.endsFunction ? left->outer : nullptr) {
      t_.spend(1);
      if (!left->keepsExitsInside) continue;
      t_.b.SetInsertPoint(t_.newBlock("leave"));
      exit.from->getTerminator()->replaceSuccessorWith(exit.to, t_.b.GetInsertBlock());
      exit.from = t_.b.CreateCondBr(t_.op(ir::Op::Never), left->header, exit.to)->getParent();
    }
  }

  void leaveFunction(llvm::BasicBlock* to) {
    markLoopsAroundBlock();
    loopExits_.push_back({t_.b.GetInsertBlock(), to, loop(), true});
    t_.b.CreateBr(to);
  }

  bool leavesLoop(unsigned word) const { return loop() && loop()->merge == t_.word(word); }

  // Where to branch to for the label at `word`.
  llvm::BasicBlock* edgeTo(unsigned word) {
    Block& target = blockAt(word);
    place(target, loop());
    if (leavesLoop(word)) loopExits_.push_back({t_.b.GetInsertBlock(), target.code, loop(), false});
    return target.code;
  }

  void storePhiInputs() {
    for (const PhiInput& input : block_->phiInputs)
      t_.visit(*input.phi,
               [&] { store(t_, phiSlots_.at(t_.word(2)), t_.value(input.word, t_.resultType())); });
  }

  void branch() {
    markLoopsAroundBlock();
    storePhiInputs();
    if (t_.opcode() == Op::OpSwitch) return branchByValue();
    if (t_.opcode() == Op::OpBranch) {
      t_.b.CreateBr(edgeTo(1));
      return;
    }
    stack_.counts.forks += !leavesLoop(2) && !leavesLoop(3);
    Scalar condition = t_.scalar(1, t_.b.getInt1Ty());
    llvm::BasicBlock* taken = edgeTo(2);
    t_.b.CreateCondBr(condition, taken, edgeTo(3));
  }

  void branchByValue() {
    ++stack_.counts.forks;
    Scalar selector = t_.numbers(1, Number::Int, 1)[0];
    unsigned bits = selector->getType()->getScalarSizeInBits();
    unsigned literalWords = bits > 32 ? 2 : 1;
    llvm::SwitchInst* choice = t_.b.CreateSwitch(selector, edgeTo(2));
    std::set<uint64_t> seen;
    for (unsigned word = 3; word < t_.size(); word += literalWords + 1) {
      llvm::APInt literal = llvm::APInt(64, t_.instruction().number(word, bits)).trunc(bits);
      require(seen.insert(literal.getZExtValue()).second, "case ", literal.getZExtValue(), " appears twice");
      choice->addCase(t_.b.getInt(literal), edgeTo(word + literalWords));
    }
  }

  void endShader(ir::Op op) {
    t_.requireStage({op == ir::Op::Terminate ? Stage::Fragment : Stage::AnyHit});
    llvm::BasicBlock* end = t_.newBlock("end");
    leaveFunction(end);
    enter(end);
    t_.op(op);
    t_.b.CreateUnreachable();
    // NVIDIA's forms do not end their block.
    if (t_.opcode() == Op::OpIgnoreIntersectionNV || t_.opcode() == Op::OpTerminateRayNV)
      enter(t_.newBlock());
  }

  CallStack& stack_;
  Translator& t_;
  std::span<const Id> arguments_;  // those that no parameter has taken yet
  llvm::BasicBlock* exit_;
  std::optional<Pointer> result_;
  std::unordered_map<Id, Block> blocks_;
  std::unordered_map<Id, Pointer> phiSlots_;
  std::deque<Loop> loops_;
  std::vector<LoopExit> loopExits_;
  Block* block_ = nullptr;
  Counts beforeBlock_;
};

}  // namespace

void translateEntryPoint(Translator& t, DebugLines& lines, Id function) {
  CallStack stack{t, lines};
  Call(stack, {}, nullptr).run(function);
}

}  // namespace rl::spirv
