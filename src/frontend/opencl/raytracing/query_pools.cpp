#include "frontend/opencl/raytracing/query_pools.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "frontend/opencl/raytracing/failure.h"
#include "ir/ops.h"
#include "passes/resolve_ocl_raytracing_builtins.h"

using namespace llvm;

namespace rl::opencl {
namespace {

// Whether some way leads from `from` to just before `to` without passing `barrier`.
bool leadsTo(const Instruction& from, const Instruction& to, const Instruction* barrier) {
  SmallPtrSet<const BasicBlock*, 16> seen;
  SmallVector<const Instruction*> pending{to.getPrevNode()};
  auto addPredecessors = [&](const BasicBlock* block) {
    for (const BasicBlock* predecessor : predecessors(block))
      if (seen.insert(predecessor).second) pending.push_back(predecessor->getTerminator());
  };
  if (!pending.back()) addPredecessors(to.getParent());
  while (!pending.empty()) {
    for (const Instruction* at = pending.pop_back_val(); at && at != barrier; at = at->getPrevNode()) {
      if (at == &from) return true;
      if (!at->getPrevNode()) addPredecessors(at->getParent());
    }
  }
  return false;
}

const Instruction& placeOf(const Use& use) {
  const auto* phi = dyn_cast<PHINode>(use.getUser());
  return phi ? *phi->getIncomingBlock(use)->getTerminator() : *cast<Instruction>(use.getUser());
}

bool keepsNoCopy(const User& user) {
  const auto* call = dyn_cast<CallInst>(&user);
  return isa<ICmpInst>(user) ||
         (call && call->getCalledFunction() && passes::isRaytracingBuiltin(*call->getCalledFunction()));
}

Value* callBuiltin(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands) {
  SmallVector<Type*> types;
  for (Value* operand : operands) types.push_back(operand->getType());
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)),
                            operands);
}

}  // namespace

bool outlivesNextCall(const CallInst& init) {
  if (!leadsTo(init, init, nullptr)) return false;
  SmallSetVector<const Instruction*, 8> copies;
  copies.insert(&init);
  for (size_t next = 0; next < copies.size(); ++next) {
    const Instruction* copy = copies[next];
    for (const Use& use : copy->uses()) {
      if (leadsTo(init, placeOf(use), copy)) return true;
      if (isa<PHINode, SelectInst>(use.getUser()))
        copies.insert(cast<Instruction>(use.getUser()));
      else if (!keepsNoCopy(*use.getUser()))
        return true;
    }
  }
  return false;
}

void drawFromPool(CallInst& init, FunctionCallee fail) {
  BasicBlock& start = init.getFunction()->getEntryBlock();
  IRBuilder<> entry(&start, start.getFirstNonPHIOrDbgOrAlloca());
  Type* queryType = init.getType();
  Value* noStack = Constant::getNullValue(entry.getPtrTy(1));
  Value* unused = callBuiltin(
      entry, "__builtin_IB_intel_init_ray_query", queryType,
      {Constant::getNullValue(queryType), noStack, noStack, entry.getInt32(0), entry.getInt32(0)});
  Value* drawn = entry.CreateAlloca(queryType);

  IRBuilder<> builder(&init);
  for (unsigned member = 0; member < kQueryPoolSize; ++member) {
    Value* latest = entry.CreateAlloca(queryType);
    entry.CreateStore(unused, latest);
    Value* stack = callBuiltin(builder, "__builtin_IB_intel_query_rt_stack", noStack->getType(),
                               builder.CreateLoad(queryType, latest));
    Instruction *ifFree, *ifTaken;
    if (member + 1 < kQueryPoolSize) {
      SplitBlockAndInsertIfThenElse(builder.CreateIsNull(stack), builder.GetInsertPoint(), &ifFree, &ifTaken);
    } else {
      ifFree = ifTaken = &*builder.GetInsertPoint();
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(stack), ifFree, false));
      builder.CreateCall(fail, builder.getInt32(uint32_t(Failure::TooManyQueries)));
    }
    builder.SetInsertPoint(ifFree);
    Value* query = builder.Insert(init.clone());
    builder.CreateStore(query, latest);
    builder.CreateStore(query, drawn);
    builder.SetInsertPoint(ifTaken);
  }
  builder.SetInsertPoint(&init);
  ir::replace(&init, builder.CreateLoad(queryType, drawn));
}

}  // namespace rl::opencl
