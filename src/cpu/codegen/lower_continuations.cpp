#include "cpu/codegen/lower_continuations.h"

#include "cpu/codegen/describe_shader.h"
#include "ir/continuations.h"
#include "ir/pushed.h"
#include "ir/shader.h"
#include "passes/continuation_abi.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using abi::Invocation;
using ir::Builtin;

class LaunchValues {
 public:
  LaunchValues(const ShaderLayout& layout, CallInst* position, bool isWholeSubgroup)
      : layout_(layout),
        isWholeSubgroup_(isWholeSubgroup),
        function_(*position->getFunction()),
        builder_(position) {}

  // Null for other operations.
  Value* lower(const CallInst& call, ir::Op op) {
    switch (op) {
      case ir::Op::Globals:
        return function_.getArg(kGlobalsParameter);
      case ir::Op::Invocation:
        return function_.getArg(kInvocationParameter);
      case ir::Op::Frame:
        return function_.getArg(kFrameParameter);
      case ir::Op::CalleeFrame:
        return ir::createOffset(builder_, function_.getArg(kFrameParameter), layout_.frameSize);
      case ir::Op::Pushed:
        return load(builder_.getInt32Ty(), kGlobalsParameter,
                    -sizeof(uint32_t) * (cast<ir::PushedOp>(call).index() + 1));
      case ir::Op::Builtin:
        return builtin(cast<ir::BuiltinOp>(call).builtin(), cast<ir::BuiltinOp>(call).component());
      case ir::Op::SubgroupLane:
        return loadWord(kInvocationParameter, offsetof(Invocation, subgroupLane));
      case ir::Op::StageBlock:
        return load(builder_.getPtrTy(), kWorkgroupParameter, offsetof(abi::Workgroup, memory));
      case ir::Op::WorkgroupMemory:
        return layout_.runsInLockstep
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

  Value* constant(uint32_t value) { return builder_.getInt32(value); }
  Value* firstIndex() { return loadWord(kWorkgroupParameter, offsetof(abi::Workgroup, firstIndex)); }
  Value* plusLane(Value* first) {
    return builder_.CreateAdd(first, ir::createOp(builder_, ir::Op::SubgroupLane));
  }

  // Where rows are whole batches, only x varies.
  Value* localIdInLockstep(unsigned axis) {
    const auto& size = layout_.workgroupSize;
    bool hasWholeRows = size[0] % layout_.lanes == 0;
    Value* index = hasWholeRows ? firstIndex() : plusLane(firstIndex());
    for (unsigned inner : seq(axis)) index = builder_.CreateUDiv(index, constant(size[inner]));
    Value* id = builder_.CreateURem(index, constant(size[axis]));
    return hasWholeRows && axis == 0 ? plusLane(id) : id;
  }

  // Null for a built-in that does not tell invocations apart.
  Value* builtinInLockstep(Builtin which, unsigned axis) {
    switch (which) {
      case Builtin::WorkgroupId:
        return loadWord(kWorkgroupParameter, offsetof(abi::Workgroup, id), axis);
      case Builtin::GlobalId: {
        Value* origin =
            builder_.CreateMul(builtin(Builtin::WorkgroupId, axis), constant(layout_.workgroupSize[axis]));
        return builder_.CreateAdd(origin, localIdInLockstep(axis));
      }
      case Builtin::LocalId:
        return localIdInLockstep(axis);
      case Builtin::LocalIndex:
        return plusLane(firstIndex());
      case Builtin::SubgroupLane:
        return builder_.CreateURem(plusLane(constant(0)), constant(abi::kSubgroupSize));
      case Builtin::SubgroupId:
        return builder_.CreateUDiv(
            layout_.lanes == abi::kSubgroupSize ? firstIndex() : plusLane(firstIndex()),
            constant(abi::kSubgroupSize));
      default:
        return nullptr;
    }
  }

  // Where all lanes are active, a shuffle shows the vectoriser that they agree.
  Value* commonSubgroupId() {
    IRBuilderBase::InsertPointGuard guard(builder_);
    builder_.SetInsertPointPastAllocas(&function_);
    Value* own = builder_.CreateUDiv(builtin(Builtin::LocalIndex, 0), constant(abi::kSubgroupSize));
    return ir::createOp(builder_, ir::Op::SubgroupShuffle, {own, constant(0)});
  }

  Value* builtin(Builtin which, unsigned axis) {
    if (isWholeSubgroup_ && which == Builtin::SubgroupLane) return plusLane(constant(0));
    if (isWholeSubgroup_ && which == Builtin::SubgroupId) return commonSubgroupId();
    if (Value* value = layout_.runsInLockstep ? builtinInLockstep(which, axis) : nullptr) return value;
    return passes::createBuiltin(builder_,
                                 {function_.getArg(kGlobalsParameter), function_.getArg(kInvocationParameter),
                                  layout_.workgroupSize, abi::kSubgroupSize},
                                 which, axis);
  }

  const ShaderLayout& layout_;
  bool isWholeSubgroup_;
  Function& function_;
  IRBuilder<> builder_;
};

}  // namespace

Expected<LowerContinuationsPass> LowerContinuationsPass::parse(StringRef parameters) {
  LowerContinuationsPass pass;
  if (!parameters.empty() && parameters.getAsInteger(10, pass.lockstepLanes))
    return createStringError("the parameter must be a number of lanes");
  return pass;
}

PreservedAnalyses LowerContinuationsPass::run(Module& module, ModuleAnalysisManager& analyses) const {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  ShaderLayout layout = describeShader(module);
  layout.runsInLockstep = lockstepLanes;
  layout.lanes = lockstepLanes;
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
    passes::returnOutcomes(function, std::identity());
    bool isWholeSubgroup = startsInSubgroups && !lockstepLanes && name == layout.functions[0];
    for (CallInst* call : ir::collect<CallInst>(function))
      if (std::optional<ir::Op> op = ir::opOf(*call))
        if (Value* value = LaunchValues(layout, call, isWholeSubgroup).lower(*call, *op))
          ir::replace(call, value);
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::cpu
