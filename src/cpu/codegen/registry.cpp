#include "cpu/codegen/registry.h"

#include "cpu/codegen/cluster_accesses.h"
#include "cpu/codegen/exchange_at_stops.h"
#include "cpu/codegen/expand_memory_intrinsics.h"
#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/vectorise.h"
#include "cpu/codegen/wide_atomics.h"
#include "passes/registry.h"

namespace rl::cpu {

void registerPasses(llvm::PassBuilder& builder) {
  passes::registerPass<ClusterAccessesPass>(builder, "cluster-accesses");
  passes::registerPass<ExchangeAtStopsPass>(builder, "exchange-at-stops");
  passes::registerPass<ExpandMemoryIntrinsicsPass>(builder, "expand-memory-intrinsics");
  passes::registerPass<LowerContinuationsPass>(builder, "lower-continuations");
  passes::registerPass<ScopeAtomicsPass>(builder, "scope-atomics");
  passes::registerPass<VectorisePass>(builder, "vectorise");
}

}  // namespace rl::cpu
