#include "passes/instrument.h"

#include "passes/check_resources.h"

namespace rl::passes {

// check-calls follows values, so it comes before the others add their own.
Status instrumentForChecks(PassRunner& runner, const RootSignature& root) {
  RL_TRY(runner.run(
      "inline-all,function(unreachableblockelim,share-tables,promote-variables,sroa<modify-cfg>,"
      "drop-payload-copies,check-calls,check-steps,check-addresses,check-queries,check-barriers,tag-nans)"));
  return runner.runOnFunctions(CheckResourcesPass{.root = root});
}

}  // namespace rl::passes
