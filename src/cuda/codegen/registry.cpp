#include "cuda/codegen/registry.h"

#include "cuda/codegen/approximate.h"
#include "cuda/codegen/lower_printing.h"
#include "cuda/codegen/lower_subgroups.h"
#include "cuda/codegen/lower_to_warps.h"
#include "cuda/codegen/lower_traversals.h"
#include "cuda/codegen/merge_loads.h"
#include "cuda/codegen/place_memory.h"
#include "passes/registry.h"

namespace rl::cuda {

void registerPasses(llvm::PassBuilder& builder) {
  passes::registerPass<AlignPayloadsPass>(builder, "align-payloads");
  passes::registerPass<AllowApproximationPass>(builder, "allow-approximation");
  passes::registerPass<ApproximatePass>(builder, "approximate");
  passes::registerPass<LowerPrintingPass>(builder, "lower-printing");
  passes::registerPass<LowerSubgroupsPass>(builder, "lower-subgroups");
  passes::registerPass<LowerToWarpsPass>(builder, "lower-to-warps");
  passes::registerPass<LowerTraversalsPass>(builder, "lower-traversals");
  passes::registerPass<MergeLoadsPass>(builder, "merge-loads");
  passes::registerPass<PlaceMemoryPass>(builder, "place-memory");
}

}  // namespace rl::cuda
