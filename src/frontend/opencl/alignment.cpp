#include "frontend/opencl/alignment.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::opencl {
namespace {

Align limited(MaybeAlign alignment) { return std::min(alignment.valueOrOne(), kMaxAlignment); }

void limit(AllocaInst& variable) {
  BasicBlock* entry = variable.getParent();
  IRBuilder<> builder(entry, entry->getFirstNonPHIOrDbgOrAlloca());
  if (uint64_t padding = realign(builder, variable, variable.getAlign())) {
    uint64_t size = *variable.getAllocationSize(variable.getDataLayout());
    variable.setAllocatedType(ArrayType::get(builder.getInt8Ty(), size + padding));
    variable.setOperand(0, builder.getInt32(1));
  }
  variable.setAlignment(limited(variable.getAlign()));
}

}  // namespace

uint64_t realign(IRBuilderBase& builder, Value& start, Align wanted) {
  if (wanted <= kMaxAlignment || !PointerMayBeCaptured(&start, /*ReturnCaptures=*/true, UINT_MAX)) return 0;
  SmallVector<Use*> uses(make_pointer_range(start.uses()));
  Value* shortfall = builder.CreateNeg(builder.CreatePtrToInt(&start, builder.getInt64Ty()));
  Value* aligned = builder.CreatePtrAdd(&start, builder.CreateAnd(shortfall, wanted.value() - 1));
  for (Use* use : uses) use->set(aligned);
  return wanted.value() - kMaxAlignment.value();
}

void limitAlignment(Function& function) {
  for (Instruction* instruction : ir::collect<Instruction>(function)) {
    if (auto* variable = dyn_cast<AllocaInst>(instruction)) limit(*variable);
    if (isa<LoadInst, StoreInst>(instruction))
      setLoadStoreAlignment(instruction, limited(getLoadStoreAlignment(instruction)));
    if (auto* fill = dyn_cast<MemIntrinsic>(instruction))
      fill->setDestAlignment(limited(fill->getDestAlign()));
    if (auto* copy = dyn_cast<MemTransferInst>(instruction))
      copy->setSourceAlignment(limited(copy->getSourceAlign()));
  }
}

}  // namespace rl::opencl
