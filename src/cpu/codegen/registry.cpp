#include "cpu/codegen/registry.h"

#include "cpu/codegen/bound_ids.h"
#include "cpu/codegen/cluster_accesses.h"
#include "cpu/codegen/cut_functions.h"
#include "cpu/codegen/exchange_at_stops.h"
#include "cpu/codegen/expand_memory_intrinsics.h"
#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/lower_host_calls.h"
#include "cpu/codegen/lower_stage_io.h"
#include "cpu/codegen/run_on_fibers.h"
#include "cpu/codegen/split_indices.h"
#include "cpu/codegen/unroll_frame_loops.h"
#include "cpu/codegen/vectorise.h"
#include "cpu/codegen/wide_atomics.h"
#include "passes/registry.h"

namespace rl::cpu {

void registerPasses(llvm::PassBuilder& builder) {
  passes::registerPass<BoundIdsPass>(builder, "bound-ids");
  passes::registerPass<ClusterAccessesPass>(builder, "cluster-accesses");
  passes::registerPass<CutFunctionsPass>(builder, "cut-functions");
  passes::registerPass<ExchangeAtStopsPass>(builder, "exchange-at-stops");
  passes::registerPass<ExpandMemoryIntrinsicsPass>(builder, "expand-memory-intrinsics");
  passes::registerPass<LowerContinuationsPass>(builder, "lower-continuations");
  passes::registerPass<LowerHostCallsPass>(builder, "lower-host-calls");
  passes::registerPass<LowerStageIoPass>(builder, "lower-stage-io");
  passes::registerPass<RunOnFibersPass>(builder, "run-on-fibers");
  passes::registerPass<ScopeAtomicsPass>(builder, "scope-atomics");
  passes::registerPass<SplitIndicesPass>(builder, "split-indices");
  passes::registerPass<UnrollFrameLoopsPass>(builder, "unroll-frame-loops");
  passes::registerPass<VectorisePass>(builder, "vectorise");
}

}  // namespace rl::cpu
