#include "passes/check_queries.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/checks.h"
#include "ir/shader.h"
#include "ir/views.h"
#include "passes/check_ray.h"
#include "passes/query_groups.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

using ir::Op;
using ir::RayValue;

constexpr uint32_t kCandidate = abi::kAtTriangle | abi::kAtBox;
constexpr uint32_t kBegun = abi::kInitialised | kCandidate | abi::kFinished;

// What an operation needs of its query.
struct Need {
  uint32_t phases;
  const char* action;
  uint32_t statuses = 0;  // a bit for each abi::CommittedStatus that will do; 0 if all do
};

bool isOfRay(RayValue value) {
  return is_contained(
      {RayValue::WorldOrigin, RayValue::WorldDirection, RayValue::TMin, RayValue::Flags, RayValue::CullMask},
      value);
}

Need needOfRead(const ir::QueryValueOp& read, bool isVulkan) {
  constexpr uint32_t kTriangle = 1 << abi::kCommittedTriangle,
                     kHit = kTriangle | 1 << abi::kCommittedProcedural;
  const RayValue value = read.value();
  const bool isOfTriangle = value == RayValue::Barycentrics || value == RayValue::FrontFace;
  if (isOfRay(value)) return {kBegun, "the ray is read"};
  if (read.isCommitted()) {
    if (isOfTriangle) return {kBegun, "the committed triangle is read", kTriangle};
    return {kBegun, "the committed hit is read", value == RayValue::T && !isVulkan ? 0 : kHit};
  }
  if (isOfTriangle || value == RayValue::T) return {abi::kAtTriangle, "a candidate triangle is read"};
  return {kCandidate, "a candidate is read"};
}

Need needOf(const CallInst& operation, bool isVulkan) {
  switch (*ir::opOf(operation)) {
    case Op::QueryProceed:
      return {isVulkan ? kBegun & ~abi::kFinished : kBegun, "the query proceeds"};
    case Op::QueryCommitTriangle:
      return {abi::kAtTriangle, "a triangle is confirmed"};
    case Op::QueryCommitProcedural:
      return {abi::kAtBox, "a hit is generated"};
    case Op::QueryCandidateType:
      return {kCandidate, "a candidate is read"};
    case Op::QueryValue:
      return needOfRead(cast<ir::QueryValueOp>(operation), isVulkan);
    default:
      return {kBegun, "the query is used"};
  }
}

// The components of a vector or a matrix are one read to the program.
bool continuesRead(const CallInst* operation) {
  const auto* read = dyn_cast<ir::QueryValueOp>(operation);
  const auto* before = dyn_cast_or_null<ir::QueryValueOp>(operation->getPrevNode());
  return read && before && read->getArgOperand(0) == before->getArgOperand(0) &&
         read->value() == before->value() && read->isCommitted() == before->isCommitted() &&
         read->component() != before->component();
}

class GroupChecker {
 public:
  GroupChecker(CheckBuilder& builder, const QueryGroup& group, bool isVulkan)
      : b_(builder), group_(group), isVulkan_(isVulkan) {
    for (CallInst* allocation : group.allocations) {
      phases_.push_back(b_.addVariable(b_.getInt32(abi::kUninitialised), "phase"));
      IRBuilder<>(allocation).CreateStore(b_.getInt32(abi::kUninitialised), phases_.back());
    }
  }

  void check(CallInst& operation) {
    b_.SetInsertPoint(&operation);
    handle_ = operation.getArgOperand(0);
    const Op op = *ir::opOf(operation);
    if (op == Op::QueryInitialize) return setPhase(b_.getInt32(abi::kInitialised));
    Value* phase = getPhase();
    Value* isInOrder = checkNeed(needOf(operation, isVulkan_), phase);
    if (op == Op::QueryCommitTriangle || op == Op::QueryCommitProcedural)
      operation.moveBefore(SplitBlockAndInsertIfThen(isInOrder, &operation, false)->getIterator());
    if (op != Op::QueryProceed) return;
    b_.SetInsertPoint(operation.getNextNode());
    Value* isBox = b_.CreateIsNotNull(ir::createOp(b_, Op::QueryCandidateType, handle_));
    Value* candidate = b_.CreateSelect(isBox, b_.getInt32(abi::kAtBox), b_.getInt32(abi::kAtTriangle));
    Value* next = b_.CreateSelect(&operation, candidate, b_.getInt32(abi::kFinished));
    setPhase(b_.CreateSelect(isInOrder, next, phase));
  }

 private:
  Value* names(size_t query) {
    if (group_.size() == 1) return b_.getTrue();
    return b_.CreateICmpEQ(handle_, group_.allocations[query]);
  }

  Value* getPhase() {
    Value* phase = b_.read(phases_[0]);
    for (size_t query = 1; query < phases_.size(); ++query)
      phase = b_.CreateSelect(names(query), b_.read(phases_[query]), phase);
    return phase;
  }

  void setPhase(Value* phase) {
    for (auto [query, variable] : enumerate(phases_))
      b_.CreateStore(b_.CreateSelect(names(query), phase, b_.read(variable)), variable);
  }

  Value* checkNeed(const Need& need, Value* phase) {
    Value* isMet = createHasAny(b_, phase, need.phases);
    SmallVector<Value*, 2> values{phase};
    if (need.statuses) {
      values.push_back(ir::createOp(b_, Op::QueryCommittedStatus, handle_));
      isMet = b_.CreateAnd(isMet, createHasAny(b_, b_.CreateShl(b_.getInt32(1), values[1]), need.statuses));
    }
    b_.callHostIf(b_.CreateNot(isMet), abi::Event::QueryOrder, values, need.action);
    return isMet;
  }

  CheckBuilder& b_;
  const QueryGroup& group_;
  const bool isVulkan_;
  SmallVector<AllocaInst*> phases_;
  Value* handle_ = nullptr;
};

// A handle can only be compared with allocations that come before it.
bool canTellApart(const QueryGroup& group, const DominatorTree& dominators) {
  if (group.size() <= 1) return group.size() == 1;
  return all_of(group.allocations, [&](CallInst* allocation) {
    return all_of(group.operations,
                  [&](CallInst* operation) { return dominators.dominates(allocation, operation); });
  });
}

void checkRay(CheckBuilder& builder, ir::QueryInitializeOp& query) {
  builder.SetInsertPoint(&query);
  Value* flags = query.flags();
  if (ir::opOf(*query.getArgOperand(0)) == Op::QueryAllocate)
    flags = builder.CreateOr(flags, cast<CallInst>(query.getArgOperand(0))->getArgOperand(0));
  judgeRay(builder, abi::Event::Query, query.getArgOperandUse(1), flags, query.ray());
}

}  // namespace

PreservedAnalyses CheckQueriesPass::run(Function& shader, FunctionAnalysisManager& analyses) {
  if (!ir::stageOf(shader)) return PreservedAnalyses::all();
  std::vector<QueryGroup> groups;
  if (shader.hasFnAttribute(ir::kQueryRules)) groups = findQueryGroups(shader);
  erase_if(groups, [&](const QueryGroup& group) {
    return !canTellApart(group, analyses.getResult<DominatorTreeAnalysis>(shader));
  });
  const bool isVulkan = shader.getFnAttribute(ir::kQueryRules).getValueAsString() == "vulkan";
  CheckBuilder builder(shader);
  for (const QueryGroup& group : groups) {
    GroupChecker checker(builder, group, isVulkan);
    SmallVector<CallInst*> operations = group.operations;
    erase_if(operations, continuesRead);
    for (CallInst* operation : operations) checker.check(*operation);
  }
  for (ir::QueryInitializeOp* query : ir::collect<ir::QueryInitializeOp>(shader)) checkRay(builder, *query);
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
