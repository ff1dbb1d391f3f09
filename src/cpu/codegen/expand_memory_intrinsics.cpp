#include "cpu/codegen/expand_memory_intrinsics.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir/ops.h"

using namespace llvm;

namespace rl::cpu {
namespace {

constexpr uint64_t kUnrolledUnits = 16;
constexpr uint64_t kUnitsPerIteration = 4;

void expand(MemIntrinsic* intrinsic, uint64_t size) {
  auto* copy = dyn_cast<MemCpyInst>(intrinsic);
  Align unit = commonAlignment(std::min(Align(4), intrinsic->getDestAlign().valueOrOne()), size);
  if (copy) unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  IRBuilder<> builder(intrinsic);
  IntegerType* type = builder.getIntNTy(8 * unit.value());

  auto moveUnits = [&](Value* start, uint64_t count) {
    Value* to = builder.CreatePtrAdd(intrinsic->getRawDest(), start);
    Value* from = copy ? builder.CreatePtrAdd(copy->getRawSource(), start)
                       : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(intrinsic)->getValue(), type),
                                           builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
    SmallVector<Value*> values(count, from);
    if (copy)
      for (uint64_t i : seq(count))
        values[i] = builder.CreateAlignedLoad(type, ir::createOffset(builder, from, i * unit.value()), unit,
                                              copy->isVolatile());
    for (uint64_t i : seq(count))
      builder.CreateAlignedStore(values[i], ir::createOffset(builder, to, i * unit.value()), unit,
                                 intrinsic->isVolatile());
  };

  uint64_t units = size / unit.value();
  uint64_t iterations = units > kUnrolledUnits ? units / kUnitsPerIteration : 0;
  uint64_t step = kUnitsPerIteration * unit.value();
  moveUnits(builder.getInt64(iterations * step), units - iterations * kUnitsPerIteration);
  if (iterations) {
    auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt64(iterations), intrinsic->getIterator());
    builder.SetInsertPoint(body);
    moveUnits(builder.CreateMul(index, builder.getInt64(step)), kUnitsPerIteration);
  }
  intrinsic->eraseFromParent();
}

}  // namespace

PreservedAnalyses ExpandMemoryIntrinsicsPass::run(Function& function, FunctionAnalysisManager&) {
  SmallVector<MemIntrinsic*> intrinsics = ir::collect<MemIntrinsic>(function);
  for (MemIntrinsic* intrinsic : intrinsics)
    if (isa<MemSetInst, MemCpyInst>(intrinsic) && intrinsic->getLengthInBytes())
      expand(intrinsic, intrinsic->getLengthInBytes()->getZExtValue());
  return intrinsics.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

}  // namespace rl::cpu
