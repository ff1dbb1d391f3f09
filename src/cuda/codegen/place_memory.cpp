#include "cuda/codegen/place_memory.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "cuda/scheduler/plan.h"
#include "ir/views.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace rl::cuda {
namespace {

// LLVM's inference follows a generic pointer that comes from such a pair of casts.
Value* createPlaced(IRBuilderBase& builder, Value* pointer, unsigned space) {
  return builder.CreateAddrSpaceCast(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(space)),
                                     builder.getPtrTy());
}

void place(Instruction* pointer, unsigned space) {
  SmallVector<Use*> uses(make_pointer_range(pointer->uses()));
  IRBuilder<> builder(pointer->getNextNode());
  Value* placed = createPlaced(builder, pointer, space);
  for (Use* use : uses) use->set(placed);
}

void placeAddress(LoadInst& load, unsigned space) {
  IRBuilder<> builder(&load);
  int64_t offset = 0;
  Value* base = GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  load.setOperand(0, ir::createOffset(builder, createPlaced(builder, base, space), offset));
}

std::optional<ir::Op> sourceOf(const LoadInst& load) {
  return ir::opOf(*getUnderlyingObject(load.getPointerOperand(), 0));
}

bool isPayload(const Value* value) {
  const auto* load = dyn_cast<LoadInst>(value);
  return load && load->getType()->isPointerTy() && load->hasMetadata(LLVMContext::MD_invariant_load) &&
         sourceOf(*load) == ir::Op::Frame;
}

void alignFrameAccess(Instruction& access) {
  Value* address = getLoadStorePointerOperand(&access);
  if (!address) return;
  int64_t offset = 0;
  Value* base = GetPointerBaseWithConstantOffset(address, offset, access.getDataLayout());
  if (ir::opOf(*base) == ir::Op::Frame || isPayload(base))
    setLoadStoreAlignment(&access, commonAlignment(Align(kFrameAlignment), offset));
}

void placeInvariantLoad(LoadInst& load, unsigned stackSpace) {
  std::optional<ir::Op> source = sourceOf(load);
  if (load.getType()->isPointerTy()) {
    load.setAlignment(std::max(load.getAlign(), Align::Of<uint64_t>()));  // a field of a structure of abi/
    place(&load, isPayload(&load) ? stackSpace : ADDRESS_SPACE_GLOBAL);
  }
  if (source == ir::Op::Frame || source == ir::Op::Invocation)
    load.setMetadata(LLVMContext::MD_invariant_load, nullptr);
  else if (source != ir::Op::Globals)
    placeAddress(load, ADDRESS_SPACE_GLOBAL);
}

// An integer is a device address, unless the optimiser has made integers of other pointers.
bool areIntegersAddresses(Function& function) {
  return all_of(ir::collect<PtrToIntInst>(function), [](PtrToIntInst* cast) {
    return isa<IntToPtrInst>(getUnderlyingObject(cast->getOperand(0), 0));
  });
}

}  // namespace

PreservedAnalyses AlignPayloadsPass::run(Function& function, FunctionAnalysisManager&) {
  auto align = [](Value* payload) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(payload, objects);
    for (const Value* object : objects)
      if (auto* variable = dyn_cast<AllocaInst>(const_cast<Value*>(object)))
        variable->setAlignment(std::max(variable->getAlign(), Align(kFrameAlignment)));
  };
  for (ir::TraceOp* trace : ir::collect<ir::TraceOp>(function)) align(trace->payload());
  for (ir::CallOp* call : ir::collect<ir::CallOp>(function)) align(call->data());
  return PreservedAnalyses::all();
}

PreservedAnalyses PlaceMemoryPass::run(Function& function, FunctionAnalysisManager&) const {
  for (Instruction& instruction : instructions(function)) alignFrameAccess(instruction);
  for (LoadInst* load : ir::collect<LoadInst>(function))
    if (load->hasMetadata(LLVMContext::MD_invariant_load) &&
        load->getPointerAddressSpace() == ADDRESS_SPACE_GENERIC)
      placeInvariantLoad(*load, hasLocalStack ? ADDRESS_SPACE_LOCAL : ADDRESS_SPACE_GLOBAL);
  if (areIntegersAddresses(function))
    for (IntToPtrInst* address : ir::collect<IntToPtrInst>(function))
      if (address->getAddressSpace() == ADDRESS_SPACE_GENERIC) place(address, ADDRESS_SPACE_GLOBAL);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cuda
