#include "passes/pipeline.h"

#include "ir/checks.h"
#include "ir/shader.h"
#include "passes/bind_resources.h"
#include "passes/inline_raytracing.h"
#include "passes/instrument.h"
#include "passes/limits.h"
#include "passes/push_analysis.h"
#include "passes/push_constants.h"
#include "passes/split.h"

namespace rl::passes {

// Nothing here moves code out of loops or merges it far apart, as that would keep values live across stops.
Status prepareShader(PassRunner& runner, const RootSignature& root, SlotKind slots) {
  RL_TRY(checkLimits(runner.module()));
  const bool checks = ir::wantsChecks(runner.module());
  if (checks) RL_TRY(instrumentForChecks(runner, root));
  RL_TRY(runner.run(
      "function(share-tables,promote-variables,sroa<modify-cfg>,simplifycfg),link-library,inline-all"));
  if (!checks) RL_TRY(runner.run("function(drop-payload-copies,measure-payloads)"));
  RL_TRY(runner.run("function(log-shaders),fuse-any-hit,lower-ray-stages"));
  RL_TRY(runner.runOnFunctions(BindResourcesPass(root)));
  RL_TRY(runner.run(
      "function(lower-local-root-signature,sroa<modify-cfg>,early-cse,simplifycfg,"
      "loop-simplify,lcssa,unroll-hashes,loop(loop-unroll-full),sroa<modify-cfg>),inline-callees"));
  RL_TRY(runner.run("function(log-queries,hoist-derivatives,lower-discards)"));
  RL_TRY(runner.runOnModule(InlineRaytracingPass{.slots = slots}));
  RL_TRY(
      runner.run("function(promote-variables,sroa<modify-cfg>,scalarizer<load-store>,early-cse<memssa>,"
                 "instcombine<no-verify-fixpoint>,loop(loop-rotate),instsimplify,simplifycfg,"
                 "sink-payload-stores,dse,adce,sink-initialisers)"));
  // A slot that shared its memory with an array could not become registers.
  if (!slots.isInRegisters) RL_TRY(runner.run("merge-allocas"));
  return runner.run("function(fuse-multiply-add,lower-switch,make-reducible,loop-simplify)");
}

Result<std::vector<abi::PushedWord>> pushConstants(PassRunner& runner, const RootSignature& root,
                                                   PushMode mode,
                                                   llvm::function_ref<Status()> deliverInputs) {
  PushInfo info;
  PushAnalysisPass analysis{.options = PushOptions::of(root), .result = &info};
  analysis.options.compilerMode =
      mode != PushMode::Default
          ? mode
          : modeThatPushesMost(*ir::shadersOf(runner.module()).front(), analysis.options);
  RL_TRY(runner.runOnModule(std::move(analysis)));
  if (deliverInputs) RL_TRY(deliverInputs());
  RL_TRY(runner.run("deliver-pushed"));
  return std::move(info.block);
}

Status splitShader(PassRunner& runner, llvm::raw_ostream* report) {
  RL_TRY(runner.run("lower-stops"));
  RL_TRY(runner.runOnModule(SplitPass{.report = report}));
  return runner.run("specialise-returns,function(lower-buffer-addresses,lower-global-root-signature-pass)");
}

}  // namespace rl::passes
