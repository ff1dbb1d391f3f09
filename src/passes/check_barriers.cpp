#include "passes/check_barriers.h"

#include "ir/checks.h"
#include "ir/shader.h"
#include "passes/check_builder.h"

using namespace llvm;

namespace rl::passes {
namespace {

// The low bits of a sum count arrivals.
constexpr uint32_t kArrivalRange = 2 * kMaxWorkgroupInvocations;
constexpr uint32_t kSumSize = sizeof(uint32_t);

}  // namespace

PreservedAnalyses CheckBarriersPass::run(Function& shader, FunctionAnalysisManager&) {
  const SmallVector barriers = ir::collect<ir::OpCall<ir::Op::Barrier>>(shader);
  if (barriers.empty() || !ir::stageOf(shader) || shader.hasFnAttribute(ir::kPartialWorkgroups))
    return PreservedAnalyses::all();
  const uint32_t start = alignTo(ir::numberOf(shader, ir::kWorkgroupMemorySize), 2 * kSumSize);
  ir::setNumber(shader, ir::kWorkgroupMemorySize, start + 2 * kSumSize);
  const auto [width, height, depth] = ir::workgroupSizeOf(shader);
  const uint32_t invocations = width * height * depth;

  CheckBuilder b(shader);
  AllocaInst* turn = b.addVariable(b.getInt32(start), "turn");
  AllocaInst* seen = b.addVariable(b.getInt32(0), "seen");
  AllocaInst* seenInOther = b.addVariable(b.getInt32(0), "seen.other");
  for (auto [number, barrier] : enumerate(barriers)) {
    const uint32_t share = number * kArrivalRange + 1;
    b.SetInsertPoint(barrier);
    Value* offset = b.read(turn);
    Value* address = b.CreatePtrAdd(ir::createOp(b, ir::Op::WorkgroupMemory), offset);
    b.CreateAtomicRMW(AtomicRMWInst::Add, address, b.getInt32(share), Align(kSumSize),
                      AtomicOrdering::Monotonic);

    b.SetInsertPoint(barrier->getNextNode());
    b.SetCurrentDebugLocation(barrier->getDebugLoc());
    Value* sum = b.CreateLoad(b.getInt32Ty(), address, "sum");
    Value* growth = b.CreateSub(sum, b.read(seen));
    b.CreateStore(b.read(seenInOther), seen);
    b.CreateStore(sum, seenInOther);
    b.CreateStore(b.CreateXor(offset, kSumSize), turn);
    b.callHostIf(b.CreateICmpNE(growth, b.getInt32(share * invocations)), abi::Event::PartialBarrier,
                 {b.CreateAnd(growth, kArrivalRange - 1), b.getInt32(invocations)});
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
