#include "passes/registry.h"

#include "passes/bind_resources.h"
#include "passes/check_addresses.h"
#include "passes/check_barriers.h"
#include "passes/check_calls.h"
#include "passes/check_queries.h"
#include "passes/check_resources.h"
#include "passes/check_steps.h"
#include "passes/deliver_pushed.h"
#include "passes/expand_derivatives.h"
#include "passes/expand_scans.h"
#include "passes/fuse_any_hit.h"
#include "passes/fuse_multiply_add.h"
#include "passes/fuse_root_loads.h"
#include "passes/hoist_derivatives.h"
#include "passes/inline_all.h"
#include "passes/inline_callees.h"
#include "passes/inline_raytracing.h"
#include "passes/keep_subgroups.h"
#include "passes/link_library.h"
#include "passes/log_rays.h"
#include "passes/lower_buffer_addresses.h"
#include "passes/lower_discards.h"
#include "passes/lower_global_root_signature.h"
#include "passes/lower_local_root_signature.h"
#include "passes/lower_ray_stages.h"
#include "passes/lower_stops.h"
#include "passes/make_reducible.h"
#include "passes/measure_payloads.h"
#include "passes/merge_allocas.h"
#include "passes/print_lifetimes.h"
#include "passes/push_analysis.h"
#include "passes/resolve_ocl_raytracing_builtins.h"
#include "passes/share_tables.h"
#include "passes/sink_initialisers.h"
#include "passes/sink_payload_stores.h"
#include "passes/specialise_returns.h"
#include "passes/split.h"
#include "passes/tag_nans.h"

namespace rl::passes {

void registerPasses(llvm::PassBuilder& builder) {
#define RL_PASS(name, Pass) registerPass<Pass>(builder, name);
#include "passes/registry.def"
}

}  // namespace rl::passes
