#include "cpu/codegen/lower_continuations.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "cpu/codegen/describe_shader.h"
#include "ir/continuations.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using abi::Invocation;
using ir::Builtin;

class LaunchValues {
 public:
  LaunchValues(const ShaderLayout& layout, CallInst* position)
      : layout_(layout), function_(*position->getFunction()), builder_(position) {}

  // Null for other operations.
  Value* lower(const CallInst& call, ir::Op op) {
    switch (op) {
      case ir::Op::Globals:
        return function_.getArg(kGlobalsParameter);
      case ir::Op::Invocation:
        return function_.getArg(kInvocationParameter);
      case ir::Op::Frame:
        return function_.getArg(kFrameParameter);
      case ir::Op::Builtin:
        return builtin(cast<ir::BuiltinOp>(call).builtin(), cast<ir::BuiltinOp>(call).component());
      case ir::Op::SubgroupLane:
        return loadWord(kInvocationParameter, offsetof(Invocation, subgroupLane));
      case ir::Op::WorkgroupMemory:
        return layout_.runsOneWorkgroupAtATime()
                   ? load(builder_.getPtrTy(), kWorkgroupParameter, offsetof(abi::Workgroup, memory))
                   : load(builder_.getPtrTy(), kInvocationParameter, offsetof(Invocation, workgroupMemory));
      default:
        return nullptr;
    }
  }

 private:
  Value* load(Type* type, Parameter base, size_t offset) {
    return ir::createInvariantLoad(builder_, type,
                                   ir::createOffset(builder_, function_.getArg(base), offset));
  }
  Value* loadWord(Parameter base, size_t offset, unsigned index = 0) {
    return load(builder_.getInt32Ty(), base, offset + index * sizeof(uint32_t));
  }

  Value* builtin(Builtin which, unsigned axis = 0) {
    auto [width, height, depth] = layout_.workgroupSize;
    Value* extent = builder_.getInt32(layout_.workgroupSize[axis]);
    Value* subgroupSize = builder_.getInt32(abi::kSubgroupSize);
    switch (which) {
      case Builtin::GlobalId:
        return loadWord(kInvocationParameter, offsetof(Invocation, id), axis);
      case Builtin::LaunchSize:
        return loadWord(kGlobalsParameter, offsetof(abi::DispatchGlobals, size), axis);
      case Builtin::WorkgroupId:
        if (layout_.runsOneWorkgroupAtATime())
          return loadWord(kWorkgroupParameter, offsetof(abi::Workgroup, id), axis);
        return builder_.CreateUDiv(builtin(Builtin::GlobalId, axis), extent);
      case Builtin::LocalId:
        return builder_.CreateURem(builtin(Builtin::GlobalId, axis), extent);
      case Builtin::LocalIndex: {
        Value* index = builtin(Builtin::LocalId, 2);
        for (unsigned inner : {1, 0}) {
          index = builder_.CreateMul(index, builder_.getInt32(layout_.workgroupSize[inner]));
          index = builder_.CreateAdd(index, builtin(Builtin::LocalId, inner));
        }
        return index;
      }
      case Builtin::SubgroupSize:
        return subgroupSize;
      case Builtin::SubgroupLane:
        return builder_.CreateURem(builtin(Builtin::LocalIndex), subgroupSize);
      case Builtin::SubgroupId:
        return builder_.CreateUDiv(builtin(Builtin::LocalIndex), subgroupSize);
      case Builtin::SubgroupCount:
        return builder_.getInt32(divideCeil(width * height * depth, abi::kSubgroupSize));
    }
    llvm_unreachable("the lint checks built-ins");
  }

  const ShaderLayout& layout_;
  Function& function_;
  IRBuilder<> builder_;
};

void returnOutcomes(Function& function) {
  auto returnAt = [&](BasicBlock* block, abi::Action action, uint32_t site) {
    Value* outcome = ConstantInt::get(function.getReturnType(), abi::packOutcome(action, site));
    ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(function.getContext(), outcome));
  };
  for (ReturnInst* end : ir::collect<ReturnInst>(function))
    returnAt(end->getParent(), abi::Action::Finish, 0);
  for (ir::LeaveOp* leave : ir::collect<ir::LeaveOp>(function)) {
    returnAt(leave->getParent(), leave->action(), leave->site());
    leave->eraseFromParent();
  }
  // The scheduler must get an outcome even from a shader that the optimiser has found to be undefined.
  for (UnreachableInst* end : ir::collect<UnreachableInst>(function))
    returnAt(end->getParent(), abi::Action::Finish, 0);
}

}  // namespace

PreservedAnalyses LowerContinuationsPass::run(Module& module, ModuleAnalysisManager& analyses) {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  ShaderLayout layout = describeShader(module);
  bool frameEscapes = ir::shadersOf(module).front()->hasFnAttribute(ir::kFrameEscapes);
  Type* pointer = PointerType::getUnqual(module.getContext());
  auto* type =
      FunctionType::get(Type::getInt32Ty(module.getContext()), {pointer, pointer, pointer, pointer}, false);
  for (const std::string& name : layout.functions) {
    Function& function = ir::changeType(*module.getFunction(name), type);
    function.setAttributes({});  // it is no longer shader IR
    for (auto [parameter, text] :
         zip(function.args(), std::array{"globals", "workgroup", "invocation", "frame"})) {
      parameter.setName(text);
      if (parameter.getArgNo() != kFrameParameter || !frameEscapes) parameter.addAttr(Attribute::NoAlias);
    }
    returnOutcomes(function);
    for (CallInst* call : ir::collect<CallInst>(function))
      if (std::optional<ir::Op> op = ir::opOf(*call))
        if (Value* value = LaunchValues(layout, call).lower(*call, *op)) ir::replace(call, value);
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::cpu
