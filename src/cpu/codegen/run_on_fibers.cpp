#include "cpu/codegen/run_on_fibers.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "cpu/codegen/fibers.h"
#include "cpu/codegen/lower_continuations.h"
#include "ir/continuations.h"
#include "ir/inspection.h"
#include "ir/payloads.h"
#include "ir/values.h"
#include "passes/block_nest.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// For the shader library's general routines, calls to the host, and an application's callbacks.
constexpr uint64_t kHostRoom = 512 << 10;
// A called shader's frame is as large as its share of this. An invocation's frames may take only twice as
// much in all, so the scheduler's check of them guards the real stack too.
constexpr uint64_t kCalleeRoom = 32 << 20;

bool isCalled(Stage stage) { return isOfRayPipeline(stage) && stage != Stage::RayGeneration; }

// Without optimisation, any value may get a place of its own, and a phi two.
uint64_t stackNeedOf(const Function& body) {
  const DataLayout& data = body.getDataLayout();
  uint64_t size = 1024;
  for (const Instruction& instruction : instructions(body)) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
      size += ir::sizeOf(*variable) + variable->getAlign().value();
    else if (Type* type = instruction.getType(); type->isSized())
      size += alignTo(data.getTypeAllocSize(type).getFixedValue(), 8) * (isa<PHINode>(instruction) ? 2 : 1);
  }
  return size;
}

class FiberLowering {
 public:
  FiberLowering(Module& module, ShaderLayout& layout)
      : module_(module), layout_(layout), body_(*module.getFunction(layout.functions[0])) {}

  void run() {
    body_.setName(layout_.functions[0] + ".whole");
    body_.setLinkage(Function::InternalLinkage);
    body_.addFnAttr("frame-pointer", "all");
    for (CallInst* never : ir::collect<ir::OpCall<ir::Op::Never>>(body_))
      ir::replace(never, builder_.getFalse());
    lowerStops();
    uint64_t size = layout_.frameSize + stackNeedOf(body_);
    if (!isCalled(layout_.stage)) size += kFiberSize + kHostRoom;
    if (layout_.stage == Stage::RayGeneration) size += kCalleeRoom;
    layout_.frameSize = alignTo(std::min<uint64_t>(size, INT32_MAX), abi::kFrameAlignment);
    layout_.runsOnFiber = true;
    createEntry();
    layout_.functions.push_back(layout_.functions[0] + ".resume");
    Function& resume = createContinuation(layout_.functions[1]);
    builder_.CreateRet(callHost(kResumeFiber, builder_.getInt32Ty(), fiberOf(resume)));
  }

 private:
  // The ray generation shader's frame follows the trace slot.
  Value* fiberOf(Function& function) {
    if (!isCalled(layout_.stage)) return function.getArg(kFrameParameter);
    return ir::createOffset(builder_, function.getArg(kInvocationParameter),
                            abi::kTraceSlotOffset + abi::kSlotSize);
  }

  Value* callHost(StringRef name, Type* result, ArrayRef<Value*> operands) {
    const auto types = to_vector(map_range(operands, [](Value* operand) { return operand->getType(); }));
    return builder_.CreateCall(module_.getOrInsertFunction(name, FunctionType::get(result, types, false)),
                               operands);
  }

  // Sites rise through the code, as a subgroup needs them to.
  void lowerStops() {
    DominatorTree dominators(body_);
    const passes::BlockNest nest(body_, dominators, LoopInfo(dominators));
    for (const passes::BlockNest::Node& node : nest.nodes()) {
      for (Instruction& instruction : make_early_inc_range(*node.block)) {
        auto* stop = dyn_cast<ir::SuspendOp>(&instruction);
        if (!stop) continue;
        builder_.SetInsertPoint(stop);
        Value* outcome = builder_.getInt32(abi::packOutcome(stop->action(), layout_.sites.size()));
        callHost(kSuspendFiber, builder_.getVoidTy(), {fiberOf(body_), outcome});
        layout_.sites.push_back({.function = 1,
                                 .stop = stop->action(),
                                 .payloadSize = ir::payloadRoomOf(*stop).value_or(UINT32_MAX)});
        stop->eraseFromParent();
      }
    }
  }

  Function& createContinuation(const std::string& name) {
    Function* function = Function::Create(body_.getFunctionType(), Function::ExternalLinkage, name, module_);
    builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", function));
    builder_.SetCurrentDebugLocation({});
    return *function;
  }

  // All invocations but the debugged one run a copy that has no lines, and so no breakpoints.
  Value* chooseBody(Function& entry) {
    const auto debugged = ir::debuggedIdOf(module_);
    if (!debugged || isGraphics(layout_.stage)) return &body_;
    ValueToValueMapTy copies;
    Function* unseen = CloneFunction(&body_, copies);
    stripDebugInfo(*unseen);
    Value* isDebugged = builder_.getTrue();
    for (auto [axis, number] : enumerate(*debugged)) {
      Value* field = ir::createOffset(builder_, entry.getArg(kInvocationParameter),
                                      offsetof(abi::Invocation, id) + axis * sizeof(uint32_t));
      isDebugged = builder_.CreateAnd(
          builder_.CreateICmpEQ(builder_.CreateLoad(builder_.getInt32Ty(), field), builder_.getInt32(number)),
          isDebugged);
    }
    return builder_.CreateSelect(isDebugged, &body_, unseen);
  }

  void createEntry() {
    Function& entry = createContinuation(layout_.functions[0]);
    SmallVector<Value*> operands{fiberOf(entry)};
    if (!isCalled(layout_.stage)) operands.push_back(builder_.getInt32(layout_.frameSize));
    operands.push_back(chooseBody(entry));
    append_range(operands, make_pointer_range(entry.args()));
    builder_.CreateRet(
        callHost(isCalled(layout_.stage) ? kCallOnFiber : kStartFiber, builder_.getInt32Ty(), operands));
  }

  Module& module_;
  ShaderLayout& layout_;
  Function& body_;
  IRBuilder<> builder_{module_.getContext()};
};

}  // namespace

PreservedAnalyses RunOnFibersPass::run(Module& module, ModuleAnalysisManager&) const {
  auto first = find_if(module, [](const Function& function) { return !function.isDeclaration(); });
  ShaderLayout plain{.sites = {{}}, .functions = {first->getName().str()}};
  FiberLowering(module, layout ? *layout : plain).run();
  return PreservedAnalyses::none();
}

}  // namespace rl::cpu
