#include "cuda/codegen/shader_code.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>

#include <map>

#include "cuda/codegen/lower_printing.h"
#include "cuda/codegen/lower_traversals.h"
#include "cuda/codegen/registry.h"
#include "cuda/scheduler/plan.h"
#include "ir/continuations.h"
#include "ir/payloads.h"
#include "ir/shader.h"
#include "ir/subgroup_sizes.h"
#include "ir/values.h"
#include "passes/expand_scans.h"
#include "passes/pipeline.h"

using namespace llvm;

namespace rl::cuda {
namespace {

// A yield could mix the lanes of two subgroups between their operations.
void forbidYieldsInSubgroups(Function& shader) {
  if (any_of(instructions(shader), ir::isCrossLane)) shader.addFnAttr(ir::kKeepsSubgroups);
}

// Gathering takes a kernel and a copy, which would be most of the cost of a small dispatch with no rays.
PushMode pushModeFor(Function& shader) {
  bool tracesNoRays =
      ir::stageOf(shader) == Stage::Compute && ir::collect<ir::OpCall<ir::Op::Traverse>>(shader).empty();
  return tracesNoRays ? PushMode::None : PushMode::Default;
}

Status lower(Module& module, const RootSignature& root, const CompileOptions& options, ShaderCode& code) {
  if (Stage stage = *ir::stageOf(*ir::shadersOf(module).front()); isGraphics(stage))
    return unsupported("a ", stageName(stage), " shader is not supported on a GPU, which does not draw");
  RL_TRY(ir::checkSubgroupSize(module, kWarpSize));
  passes::PassRunner runner(module, options.checksEachPass);
  registerPasses(runner.builder());
  RL_TRY(runner.run("allow-approximation"));
  RL_TRY(runner.runOnModule(LowerPrintingPass{.formats = &code.formats}));
  RL_TRY(runner.run("expand-derivatives"));
  RL_TRY(passes::prepareShader(runner, root, kSlotKind));
  code.pushed = RL_TRY(passes::pushConstants(runner, root, pushModeFor(*ir::shadersOf(module).front())));
  forbidYieldsInSubgroups(*ir::shadersOf(module).front());
  RL_TRY(runner.runOnFunctions(passes::ExpandScansPass{.subgroupSize = kWarpSize}));
  RL_TRY(runner.run("function(lower-traversals,align-payloads,approximate),lower-to-warps"));
  RL_TRY(passes::splitShader(runner, options.report));
  return runner.run(
      "function(make-reducible,loop-simplify,lower-subgroups,early-cse<memssa>,simplifycfg,dse,adce,merge-"
      "loads)");
}

void describeContinuations(Module& module, ShaderCode& code) {
  std::map<uint32_t, uint32_t> resumptions;  // with the room of their payloads
  for (Function& function : module) {
    for (ir::LeaveOp* leave : ir::collect<ir::LeaveOp>(function)) {
      if (leave->site() && leave->action() != abi::Action::Yield)
        resumptions[leave->site()] = ir::payloadRoomOf(*leave).value_or(UINT32_MAX);
      code.yields |= leave->action() == abi::Action::Yield;
      code.recurses |= leave->action() == abi::Action::Trace
                           ? code.stage != Stage::RayGeneration
                           : leave->action() == abi::Action::Call && code.stage == Stage::Callable;
    }
  }
  for (Function& function : module) {
    SmallVector<uint32_t> sites = ir::sitesOf(function);
    if (sites.empty()) continue;
    Continuation continuation{.sites = {sites.begin(), sites.end()}};
    for (uint32_t site : sites) {
      if (site != 0 && !resumptions.contains(site)) continue;
      continuation.start = site ? Continuation::Start::Resumption : Continuation::Start::Entry;
      continuation.payloadSize = std::max(
          continuation.payloadSize, site ? resumptions[site] : ir::numberOf(function, ir::kPayloadReach));
    }
    code.continuations.push_back(std::move(continuation));
  }
}

}  // namespace

Result<std::shared_ptr<const ShaderCode>> compileShader(Module& module, const RootSignature& root,
                                                        const CompileOptions& options) {
  StripDebugInfo(module);
  auto code = std::make_shared<ShaderCode>();
  RL_TRY(lower(module, root, options, *code));
  const Function& shader = *ir::shadersOf(module).front();
  code->stage = *ir::stageOf(shader);
  code->workgroupSize = ir::workgroupSizeOf(shader);
  code->workgroupMemory = ir::numberOf(shader, ir::kWorkgroupMemorySize);
  code->frameBytes = alignTo(ir::numberOf(shader, ir::kFrameSize), kFrameAlignment);
  code->rootWords = root.words;
  code->instructions = module.getInstructionCount();
  describeContinuations(module, *code);
  raw_string_ostream stream(code->bitcode);
  WriteBitcodeToFile(module, stream);
  return code;
}

}  // namespace rl::cuda
