#include "cpu/codegen/bound_ids.h"

#include <llvm/IR/ConstantRange.h>

#include "abi/invocation.h"
#include "ir/shader.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// 0 if there is no bound.
uint32_t boundOf(const ir::BuiltinOp& call, std::array<uint32_t, 3> size) {
  const uint32_t volume = size[0] * size[1] * size[2];
  switch (call.builtin()) {
    case ir::Builtin::LocalId:
      return call.component() < size.size() ? size[call.component()] : 0;
    case ir::Builtin::LocalIndex:
      return volume;
    case ir::Builtin::SubgroupLane:
      return abi::kSubgroupSize;
    case ir::Builtin::SubgroupId:
      return divideCeil(volume, abi::kSubgroupSize);
    default:
      return 0;
  }
}

}  // namespace

PreservedAnalyses BoundIdsPass::run(Module& module, ModuleAnalysisManager&) {
  for (Function* shader : ir::shadersOf(module)) {
    if (ir::stageOf(*shader) != Stage::Compute) continue;
    for (Function& function : module)
      for (ir::BuiltinOp* call : ir::collect<ir::BuiltinOp>(function))
        if (uint32_t bound = boundOf(*call, ir::workgroupSizeOf(*shader)))
          call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, bound)));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

}  // namespace rl::cpu
