#include "passes/measure_payloads.h"

#include <llvm/Analysis/ValueTracking.h>

#include "ir/ops.h"
#include "ir/payloads.h"
#include "ir/shader.h"
#include "ir/values.h"
#include "passes/arguments.h"
#include "passes/variable_fields.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Vulkan wants a caller's and a callee's types to match. Programs that work on GPUs often differ by a member.
constexpr uint64_t kPayloadGranule = 16;

// The end of the last access, or `whole` if that is not plain to see.
uint64_t reachOf(Argument& payload, uint64_t whole) {
  const DataLayout& layout = payload.getParent()->getDataLayout();
  uint64_t reach = 0;
  for (auto [use, offset] : usesAtConstantOffsets(payload)) {
    User* access = use->getUser();
    if (getLoadStorePointerOperand(access) != use->get()) return whole;
    reach = std::max<uint64_t>(reach, offset + layout.getTypeStoreSize(getLoadStoreType(access)));
  }
  return reach;
}

uint64_t pad(AllocaInst& variable) {
  uint64_t size = alignTo(ir::sizeOf(variable), kPayloadGranule);
  variable.setAllocatedType(ArrayType::get(Type::getInt8Ty(variable.getContext()), size));
  return size;
}

void noteRoom(CallInst& stop, const Value* payload) {
  SmallVector<const Value*> owners;
  getUnderlyingObjects(payload, owners, nullptr, /*MaxLookup=*/0);
  std::optional<uint32_t> least;
  for (const Value* owner : owners) {
    uint64_t size = 0;
    if (auto* variable = dyn_cast<AllocaInst>(owner))
      size = pad(*const_cast<AllocaInst*>(variable));
    else if (auto* incoming = dyn_cast<Argument>(owner))
      size = alignTo(incoming->getDereferenceableBytes(), kPayloadGranule);  // its owner has padded it
    else
      return;
    least = std::min<uint64_t>(least.value_or(size), size);
  }
  ir::setPayloadRoom(stop, least);
}

}  // namespace

PreservedAnalyses MeasurePayloadsPass::run(Function& function, FunctionAnalysisManager&) {
  if (Argument* payload = payloadOf(function)) {
    ir::setNumber(function, ir::kPayloadReach, reachOf(*payload, payload->getDereferenceableBytes()));
    ir::setNumber(function, ir::kPayloadSize, alignTo(payload->getDereferenceableBytes(), kPayloadGranule));
  }
  for (CallInst* stop : ir::collect<CallInst>(function))
    if (Value* payload = ir::payloadOf(*stop)) noteRoom(*stop, payload);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::passes
