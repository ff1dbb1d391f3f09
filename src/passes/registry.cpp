#include "passes/registry.h"

#include "passes/bind_resources.h"
#include "passes/fuse_root_loads.h"
#include "passes/inline_raytracing.h"
#include "passes/lower_buffer_addresses.h"
#include "passes/lower_global_root_signature.h"
#include "passes/merge_allocas.h"
#include "passes/print_lifetimes.h"

namespace rl::passes {

void registerPasses(llvm::PassBuilder& builder) {
#define RL_PASS(name, Pass) registerPass<Pass>(builder, name);
#include "passes/registry.def"
}

}  // namespace rl::passes
