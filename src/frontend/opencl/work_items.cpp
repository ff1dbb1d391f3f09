#include "frontend/opencl/work_items.h"

#include "frontend/opencl/calls.h"
#include "frontend/opencl/root_words.h"
#include "ir/values.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::opencl {
namespace {

using ir::Builtin;

constexpr unsigned kAxes = 3;

// Functions of an axis give 32 bits, but for the two that include the offset.
class WorkItem {
 public:
  WorkItem(IRBuilderBase& builder, const LaunchShape& shape, bool isPacked)
      : builder_(builder), shape_(shape), isPacked_(isPacked) {}

  Value* dimensions(unsigned) { return word(offsetof(LaunchWords, dimensions)); }
  Value* globalSize(unsigned axis) {
    return word(offsetof(LaunchWords, globalSize) + axis * sizeof(uint32_t));
  }
  Value* enqueuedSize(unsigned axis) { return builder_.getInt32(shape_.groupSize[axis]); }
  Value* groupCount(unsigned axis) { return builtin(Builtin::LaunchSize, axis); }
  Value* groupId(unsigned axis) { return builtin(Builtin::WorkgroupId, axis); }

  Value* offset(unsigned axis) {
    if (!shape_.hasOffset) return builder_.getInt64(0);
    return createRootRead(builder_, offsetof(LaunchWords, offset) + axis * sizeof(uint64_t),
                          builder_.getInt64Ty());
  }

  Value* localSize(unsigned axis) {
    if (!isPartial(axis)) return enqueuedSize(axis);
    return least(enqueuedSize(axis), builder_.CreateSub(globalSize(axis), groupStart(axis)));
  }

  Value* localId(unsigned axis) {
    if (!isPacked_) {
      // With its range, most indices into local memory need no clamp.
      CallInst* id = builtin(Builtin::LocalId, axis);
      id->addRangeRetAttr({APInt(32, 0), APInt(32, shape_.groupSize[axis])});
      return id;
    }
    Value* index = builtin(Builtin::LocalIndex);
    for (unsigned inner : seq(axis)) index = builder_.CreateUDiv(index, localSize(inner));
    return builder_.CreateURem(index, localSize(axis));
  }

  Value* globalId(unsigned axis) { return builder_.CreateAdd(wide(position(axis)), offset(axis)); }
  Value* globalLinearId(unsigned) { return linear(&WorkItem::position, &WorkItem::globalSize); }
  Value* localLinearId(unsigned) {
    if (isPacked_ || !shape_.partialAxes) return builtin(Builtin::LocalIndex);
    return linear(&WorkItem::localId, &WorkItem::localSize);
  }

  Value* subGroupId(unsigned) { return builtin(Builtin::SubgroupId); }
  Value* subGroupLane(unsigned) { return builtin(Builtin::SubgroupLane); }
  Value* enqueuedSubGroups(unsigned) { return builtin(Builtin::SubgroupCount); }
  Value* maxSubGroupSize(unsigned) { return least(lanes(), volume(&WorkItem::enqueuedSize)); }
  Value* subGroupSize(unsigned) {
    return least(lanes(), builder_.CreateSub(volume(&WorkItem::localSize),
                                             builder_.CreateMul(subGroupId(0), lanes())));
  }
  Value* subGroups(unsigned) {
    Value* last = builder_.CreateSub(volume(&WorkItem::localSize), builder_.getInt32(1));
    return builder_.CreateAdd(builder_.CreateUDiv(last, lanes()), builder_.getInt32(1));
  }

  Value* exists() {
    if (isPacked_) return builder_.CreateICmpULT(builtin(Builtin::LocalIndex), volume(&WorkItem::localSize));
    SmallVector<Value*, kAxes> tests;
    for (unsigned axis : seq(kAxes))
      if (isPartial(axis)) tests.push_back(builder_.CreateICmpULT(position(axis), globalSize(axis)));
    return builder_.CreateAnd(tests);
  }

  using Query = Value* (WorkItem::*)(unsigned axis);

 private:
  bool isPartial(unsigned axis) const { return shape_.partialAxes >> axis & 1; }
  Value* word(size_t offset) { return createRootRead(builder_, offset, builder_.getInt32Ty()); }
  Value* wide(Value* value) { return builder_.CreateZExt(value, builder_.getInt64Ty()); }
  Value* least(Value* a, Value* b) { return builder_.CreateBinaryIntrinsic(Intrinsic::umin, a, b); }
  Value* lanes() { return builtin(Builtin::SubgroupSize); }
  Value* groupStart(unsigned axis) { return builder_.CreateMul(groupId(axis), enqueuedSize(axis)); }

  CallInst* builtin(Builtin which, unsigned axis = 0) { return ir::createBuiltin(builder_, which, axis); }

  Value* position(unsigned axis) {
    if (!isPacked_) return builtin(Builtin::GlobalId, axis);
    Value* start = groupStart(axis);
    return builder_.CreateAdd(start, localId(axis));
  }

  Value* volume(Query size) {
    Value* product = builder_.getInt32(1);
    for (unsigned axis : seq(kAxes)) product = builder_.CreateMul(product, (this->*size)(axis));
    return product;
  }

  Value* linear(Query id, Query size) {
    Value* index = builder_.getInt64(0);
    for (unsigned axis : reverse(seq(kAxes))) {
      index = builder_.CreateMul(index, wide((this->*size)(axis)));
      index = builder_.CreateAdd(index, wide((this->*id)(axis)));
    }
    return index;
  }

  IRBuilderBase& builder_;
  const LaunchShape& shape_;
  // The work-items of a partial work-group are its first invocations, and not a corner of its box.
  bool isPacked_;
};

struct WorkItemFunction {
  StringLiteral name;
  WorkItem::Query query;
  uint64_t pastLastAxis = 0;
};

constexpr WorkItemFunction kFunctions[] = {
    {"get_work_dim", &WorkItem::dimensions},
    {"get_global_size", &WorkItem::globalSize, 1},
    {"get_global_id", &WorkItem::globalId},
    {"get_global_offset", &WorkItem::offset},
    {"get_global_linear_id", &WorkItem::globalLinearId},
    {"get_local_size", &WorkItem::localSize, 1},
    {"get_enqueued_local_size", &WorkItem::enqueuedSize, 1},
    {"get_local_id", &WorkItem::localId},
    {"get_local_linear_id", &WorkItem::localLinearId},
    {"get_num_groups", &WorkItem::groupCount, 1},
    {"get_group_id", &WorkItem::groupId},
    {"get_sub_group_size", &WorkItem::subGroupSize},
    {"get_max_sub_group_size", &WorkItem::maxSubGroupSize},
    {"get_num_sub_groups", &WorkItem::subGroups},
    {"get_enqueued_num_sub_groups", &WorkItem::enqueuedSubGroups},
    {"get_sub_group_id", &WorkItem::subGroupId},
    {"get_sub_group_local_id", &WorkItem::subGroupLane},
};

// Null for any other function, a program's own overload of such a name included.
const WorkItemFunction* workItemFunctionOf(const Function& callee) {
  const auto* found = std::ranges::find(kFunctions, plainNameOf(callee), &WorkItemFunction::name);
  bool takesAxisOrNothing =
      callee.arg_empty() || (callee.arg_size() == 1 && callee.getArg(0)->getType()->isIntegerTy(32));
  return found != std::end(kFunctions) && takesAxisOrNothing && callee.getReturnType()->isIntegerTy()
             ? found
             : nullptr;
}

Value* lower(IRBuilderBase& builder, CallInst& call, const WorkItemFunction& function, WorkItem item) {
  auto at = [&](unsigned axis) {
    return builder.CreateZExtOrTrunc((item.*function.query)(axis), call.getType());
  };
  if (call.arg_empty()) return at(0);
  Value* value = ConstantInt::get(call.getType(), function.pastLastAxis);
  for (unsigned axis : seq(kAxes)) {
    Value* isChosen = builder.CreateICmpEQ(call.getArgOperand(0), builder.getInt32(axis));
    if (isChosen == builder.getTrue()) return at(axis);
    if (isChosen != builder.getFalse()) value = builder.CreateSelect(isChosen, at(axis), value);
  }
  return value;
}

bool concernsSubGroups(const CallInst* call) {
  return ir::hasProperty(*call, ir::kCrossLane) || builtinNameOf(*call).contains("sub_group");
}

void returnUnlessExists(Function& shader, const LaunchShape& shape, bool isPacked) {
  BasicBlock& entry = shader.getEntryBlock();
  SmallVector<AllocaInst*> variables = ir::collect<AllocaInst>(shader);
  for (AllocaInst* variable : reverse(variables))
    if (variable != &entry.front()) variable->moveBefore(entry.begin());
  BasicBlock* body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "body");
  BasicBlock* absent = BasicBlock::Create(shader.getContext(), "absent", &shader);
  IRBuilder<>(absent).CreateRetVoid();
  entry.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&entry);
  builder.CreateCondBr(WorkItem(builder, shape, isPacked).exists(), body, absent);
}

}  // namespace

bool isWorkItemFunction(const Function& function) { return workItemFunctionOf(function); }

Value* createGlobalLinearId(IRBuilderBase& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction("_Z20get_global_linear_idv", builder.getInt64Ty()));
}

void lowerWorkItems(Function& shader, const LaunchShape& shape) {
  // Only the last sub-group may lack lanes.
  bool isPacked = shape.partialAxes && any_of(ir::collect<CallInst>(shader), concernsSubGroups);
  lowerBuiltinCalls(shader, [&](IRBuilderBase& builder, CallInst& call, StringRef) -> Value* {
    const WorkItemFunction* function = workItemFunctionOf(*call.getCalledFunction());
    return function ? lower(builder, call, *function, {builder, shape, isPacked}) : nullptr;
  });
  if (shape.partialAxes) returnUnlessExists(shader, shape, isPacked);
}

}  // namespace rl::opencl
