#include "cuda/codegen/lower_to_warps.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "cuda/scheduler/plan.h"
#include "ir/shader.h"
#include "passes/continuation_abi.h"

using namespace llvm;

namespace rl::cuda {
namespace {

Value* createWorkgroupMemory(IRBuilderBase& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Constant* memory = module.getOrInsertGlobal("workgroup_memory", nullptr, [&] {
    auto* variable = new GlobalVariable(module, ArrayType::get(builder.getInt8Ty(), 0), false,
                                        GlobalValue::ExternalLinkage, nullptr, "workgroup_memory", nullptr,
                                        GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_SHARED);
    variable->setAlignment(Align(16));
    return variable;
  });
  return builder.CreateAddrSpaceCast(memory, builder.getPtrTy());
}

// Null for other instructions.
Value* lower(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  if (auto* read = dyn_cast<ir::BuiltinOp>(&instruction))
    return passes::createBuiltin(
        builder,
        {ir::createOp(builder, ir::Op::Globals), ir::createOp(builder, ir::Op::Invocation),
         ir::workgroupSizeOf(*read->getFunction()), kWarpSize},
        read->builtin(), read->component());
  std::optional<ir::Op> op = ir::opOf(instruction);
  if (op == ir::Op::SubgroupLane) return builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
  if (op == ir::Op::WorkgroupMemory) return createWorkgroupMemory(builder);
  if (op == ir::Op::Barrier)
    return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_all, builder.getInt32(0));
  return nullptr;
}

// Vulkan's widest scope is the device.
void narrowScope(Instruction& atomic) {
  LLVMContext& context = atomic.getContext();
  bool isNarrow = getAtomicSyncScopeID(&atomic) == context.getOrInsertSyncScopeID("workgroup");
  setAtomicSyncScopeID(&atomic, context.getOrInsertSyncScopeID(isNarrow ? "block" : "device"));
}

// NVPTX ignores the ordering of most read-modify-write operations.
void orderByFences(AtomicRMWInst& atomic) {
  if (!isStrongerThanMonotonic(atomic.getOrdering())) return;
  atomic.setOrdering(AtomicOrdering::Monotonic);
  for (Instruction* position : {cast<Instruction>(&atomic), atomic.getNextNode()})
    IRBuilder<>(position).CreateFence(AtomicOrdering::AcquireRelease, atomic.getSyncScopeID());
}

}  // namespace

PreservedAnalyses LowerToWarpsPass::run(Module& module, ModuleAnalysisManager&) {
  for (Function* shader : ir::shadersOf(module)) {
    for (Instruction& instruction : make_early_inc_range(instructions(shader))) {
      if (instruction.isAtomic()) narrowScope(instruction);
      if (auto* atomic = dyn_cast<AtomicRMWInst>(&instruction)) orderByFences(*atomic);
      if (Value* value = lower(instruction)) ir::replace(&instruction, value);
    }
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::cuda
