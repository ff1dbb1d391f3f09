#include "passes/runner.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/inspection.h"
#include "ir/memory_shortage.h"
#include "passes/check_each.h"
#include "passes/loop_budget.h"
#include "passes/registry.h"

using namespace llvm;

namespace rl::passes {
namespace {

void keepFirstError(const DiagnosticInfo* diagnostic, void* context) {
  std::string& message = *static_cast<std::string*>(context);
  if (diagnostic->getSeverity() != DS_Error || !message.empty()) return;
  raw_string_ostream text(message);
  DiagnosticPrinterRawOStream printer(text);
  diagnostic->print(printer);
}

// These take variables out of memory, or code out of its order.
bool hindersDebugger(StringRef pass) {
  return is_contained({"ADCEPass", "ClusterAccessesPass", "CutFunctionsPass", "DSEPass", "EarlyCSEPass",
                       "InstCombinePass", "InstSimplifyPass", "LICMPass", "LoopFullUnrollPass",
                       "LoopRotatePass", "MergeAllocasPass", "PromoteVariablesPass", "SimplifyCFGPass",
                       "SinkInitialisersPass", "SinkPayloadStoresPass", "SROAPass"},
                      pass.substr(pass.rfind(':') + 1));
}

void limitOptimisedLoops(PassInstrumentationCallbacks& callbacks) {
  for (StringRef limited : {"LoopFullUnrollPass", "LoopRotatePass"})
    callbacks.registerShouldRunOptionalPassCallback(
        [limited, budget = LoopBudget()](StringRef pass, const Any& loop) mutable {
          return pass != limited || budget.payFor(*any_cast<const Loop*>(loop));
        });
}

}  // namespace

struct PassRunner::State {
  PassInstrumentationCallbacks callbacks;
  // No pass reads a file. The default file system is shared by all threads, in a way that TSan cannot see.
  PassBuilder builder{nullptr, {}, std::nullopt, &callbacks, makeIntrusiveRefCnt<vfs::InMemoryFileSystem>()};
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  std::string error;
};

PassRunner::PassRunner(Module& module, bool checksEachPass)
    : module_(module), state_(std::make_unique<State>()) {
  auto& [callbacks, builder, loops, functions, components, modules, error] = *state_;
  if (checksEachPass) checkAfterEachPass(callbacks);
  if (ir::servesDebugger(module))
    callbacks.registerShouldRunOptionalPassCallback(
        [](StringRef pass, const Any&) { return !hindersDebugger(pass); });
  limitOptimisedLoops(callbacks);
  registerPasses(builder);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  module.getContext().setDiagnosticHandlerCallBack(keepFirstError, &error);
}

PassRunner::~PassRunner() { module_.getContext().setDiagnosticHandlerCallBack(nullptr); }

PassBuilder& PassRunner::builder() { return state_->builder; }

Status PassRunner::run(StringRef pipeline) {
  ModulePassManager manager;
  if (llvm::Error error = state_->builder.parsePassPipeline(manager, pipeline))
    return invalidInput(toString(std::move(error)));
  return run(manager);
}

Status PassRunner::run(ModulePassManager& manager) {
  RL_TRY(ir::requireRoomToTransform(module_));
  const ir::AbandonOnThrow analyses(state_);
  // Passes rely on the optimiser for this.
  if (ir::servesDebugger(module_))
    for (Function& function : module_)
      if (!function.isDeclaration() && removeUnreachableBlocks(function))
        state_->functions.invalidate(function, PreservedAnalyses::none());
  manager.run(module_, state_->modules);
  if (!state_->error.empty()) return invalidInput(state_->error);
  return {};
}

}  // namespace rl::passes
