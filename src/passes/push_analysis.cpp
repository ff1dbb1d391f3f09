#include "passes/push_analysis.h"

#include <llvm/ADT/StringExtras.h>

#include "passes/pull_heuristic.h"
#include "passes/push_constants.h"
#include "passes/push_inputs.h"

using namespace llvm;

namespace rl::passes {
namespace {

using ir::stageNameOf;

PushInfo push(Function& shader, const PushOptions& options) {
  PushInfo info{.mode = options.modeFor(stageNameOf(shader))};
  // Addresses are examined first, while they are still made of root words.
  std::vector<ConstantRead> reads;
  if (info.mode != PushMode::None) reads = findConstantReads(shader, options);

  PushedParameters parameters(shader, info);
  InputPusher inputs(shader, parameters, info);
  ConstantPusher constants(parameters, info, pushThresholdOf(shader, options));
  auto next = reads.begin();
  for (Instruction* instruction : to_vector(make_pointer_range(instructions(shader)))) {
    const ConstantRead* read = next != reads.end() && next->load == instruction ? &*next++ : nullptr;
    if (instruction->use_empty()) continue;
    constants.pushRuntimeValue(*instruction);
    inputs.push(*instruction);
    if (read && info.mode == PushMode::Gather) constants.pushWords(*read);
  }
  inputs.finish();
  if (info.mode == PushMode::Simple) constants.pushRanges(reads, options);
  constants.finish();
  parameters.finish();
  return info;
}

}  // namespace

Expected<PushAnalysisPass> PushAnalysisPass::parse(StringRef parameters) {
  PushAnalysisPass pass;
  for (StringRef parameter : split(parameters, ';')) {
    if (parameter == "report")
      pass.report = &outs();
    else if (!pass.options.parse(parameter))
      return createStringError("bad parameter '" + parameter + "'");
  }
  return pass;
}

PreservedAnalyses PushAnalysisPass::run(Module& module, ModuleAnalysisManager& analyses) const {
  analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
  for (Function& function : make_early_inc_range(module)) {
    if (function.isDeclaration() || stageNameOf(function).empty()) continue;
    if (report) *report << stageNameOf(function) << " shader " << function.getName() << '\n';
    PushInfo info = push(function, options);
    if (report) info.print(*report);
    if (result) *result = std::move(info);
  }
  return PreservedAnalyses::none();
}

}  // namespace rl::passes
