#include "cuda/codegen/lower_subgroups.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "cuda/scheduler/plan.h"
#include "ir/ops.h"
#include "ir/values.h"
#include "passes/block_nest.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::cuda {
namespace {

constexpr uint32_t kEnd = UINT32_MAX;

struct Meeting {
  Instruction* before;
  uint32_t place;
  SmallVector<CallInst*> operations;
};

bool isBarrier(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::nvvm_barrier_cta_sync_all;
}

// Lanes at a workgroup's barrier could not vote.
bool needsMeeting(const Instruction& instruction) {
  return ir::isCrossLane(instruction) || isBarrier(instruction);
}

bool needsMeetingIn(const BasicBlock* block) { return any_of(*block, needsMeeting); }

std::vector<Meeting> planMeetings(Function& function, const DominatorTree& dominators,
                                  const LoopInfo& loops) {
  std::vector<Meeting> meetings;
  passes::BlockNest nest(function, dominators, loops);
  // A barrier would wait for lanes that vote at the end. Such a shader has no stops, so its threads exit
  // there.
  bool meetsAtEnd = none_of(instructions(function), isBarrier);
  for (auto [place, node] : enumerate(nest.nodes())) {
    BasicBlock* block = node.block;
    const Loop* loop = loops.getLoopFor(block);
    if (auto first = find_if(*block, needsMeeting); first != block->end()) {
      meetings.push_back({&*first, uint32_t(place)});
      for (Instruction& operation : make_filter_range(*block, ir::isCrossLane))
        meetings.back().operations.push_back(cast<CallInst>(&operation));
    } else if (loop && loop->isLoopLatch(block) && any_of(loop->blocks(), needsMeetingIn)) {
      meetings.push_back({block->getTerminator(), uint32_t(place)});
    }
    if (meetsAtEnd && succ_empty(block)) {
      auto leave = find_if(*block, [](Instruction& end) { return ir::hasProperty(end, ir::kEndsShader); });
      meetings.push_back({leave == block->end() ? block->getTerminator() : &*leave, kEnd});
    }
  }
  return meetings;
}

// Gives the lanes that go on.
Value* meet(const Meeting& meeting, Value* all) {
  BasicBlock* vote = meeting.before->getParent()->splitBasicBlock(meeting.before, "vote");
  BasicBlock* met = vote->splitBasicBlock(meeting.before, "met");
  vote->getTerminator()->eraseFromParent();
  IRBuilder<> builder(vote);
  Value* place = builder.getInt32(meeting.place);
  Value* goesOn =
      builder.CreateICmpEQ(builder.CreateIntrinsic(Intrinsic::nvvm_redux_sync_umin, {place, all}), place);
  Value* active = builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {all, goesOn}, {}, "active");
  builder.CreateCondBr(goesOn, met, vote);
  return active;
}

Value* createShuffle(IRBuilderBase& builder, Value* active, Value* value, Value* lane) {
  unsigned bits = value->getType()->getPrimitiveSizeInBits();
  Type* words = builder.getIntNTy(alignTo(bits, 32));
  Value* own = builder.CreateZExt(builder.CreateBitCast(value, builder.getIntNTy(bits)), words);
  Value* zero = Constant::getNullValue(words);
  Value* other = zero;
  for (unsigned shift = 0; shift < bits; shift += 32) {
    Value* word = builder.CreateTrunc(builder.CreateLShr(own, shift), builder.getInt32Ty());
    word = builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                   {active, word, lane, builder.getInt32(kWarpSize - 1)});
    other = builder.CreateOr(builder.CreateShl(builder.CreateZExt(word, words), shift), other);
  }
  Value* isActive = builder.CreateTrunc(builder.CreateLShr(active, lane), builder.getInt1Ty());
  other = builder.CreateTrunc(builder.CreateSelect(isActive, other, zero), builder.getIntNTy(bits));
  return builder.CreateBitCast(other, value->getType());
}

Value* lower(CallInst& operation, Value* active) {
  IRBuilder<> builder(&operation);
  switch (*ir::opOf(operation)) {
    case ir::Op::SubgroupBallot:
      return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {active, operation.getArgOperand(0)});
    case ir::Op::SubgroupShuffle:
      return createShuffle(builder, active, operation.getArgOperand(0),
                           builder.CreateAnd(operation.getArgOperand(1), kWarpSize - 1));
    default:
      return builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, active);
  }
}

void lowerOperations(Function& function, FunctionAnalysisManager& analyses) {
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  const PostDominatorTree& postDominators = analyses.getResult<PostDominatorTreeAnalysis>(function);
  std::vector<Meeting> meetings =
      planMeetings(function, analyses.getResult<DominatorTreeAnalysis>(function), loops);
  // Where every lane runs every operation once, the operations themselves bring them together.
  bool mayPart = any_of(function, [&](BasicBlock& block) {
    return any_of(block, ir::isCrossLane) &&
           (loops.getLoopFor(&block) || !postDominators.dominates(&block, &function.getEntryBlock()));
  });
  IRBuilder<> builder(function.getContext());
  builder.SetInsertPointPastAllocas(&function);
  Value* all = builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {}, {}, "all");
  for (const Meeting& meeting : meetings) {
    Value* active = mayPart ? meet(meeting, all) : all;
    for (CallInst* operation : meeting.operations) ir::replace(operation, lower(*operation, active));
  }
}

}  // namespace

PreservedAnalyses LowerSubgroupsPass::run(Function& function, FunctionAnalysisManager& analyses) {
  if (any_of(instructions(function), ir::isCrossLane)) lowerOperations(function, analyses);
  passes::lowerEach<ir::OpCall<ir::Op::Never>>(
      function, [](IRBuilderBase& builder, CallInst&) { return builder.getFalse(); });
  return PreservedAnalyses::none();
}

}  // namespace rl::cuda
