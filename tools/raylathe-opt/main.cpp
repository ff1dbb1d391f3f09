// Runs passes, ours and LLVM's, on shader IR, and checks the IR after each.
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/WithColor.h>

#include "ir/ops.h"
#include "ir/shader.h"
#include "passes/check_each.h"
#include "passes/registry.h"

using namespace llvm;

namespace {

// The `registerPasses` of each layer that has passes.
constexpr std::array kRegistries{rl::passes::registerPasses};

int fail(const Twine& message) {
  WithColor::error() << message << '\n';
  return 1;
}

// Lets hand-written IR leave out what follows from the table of operations, and the data layout.
std::unique_ptr<Module> readModule(StringRef path, LLVMContext& context) {
  SMDiagnostic diagnostic;
  ParserCallbacks callbacks([](StringRef, StringRef layout) {
    return std::optional<std::string>(layout.empty() ? rl::ir::kDataLayout : layout);
  });
  std::unique_ptr<Module> module = parseIRFile(path, diagnostic, context, callbacks);
  if (!module) {
    diagnostic.print(nullptr, errs());
    return nullptr;
  }
  for (Function& function : *module)
    if (std::optional<rl::ir::Op> op = rl::ir::opOf(function)) rl::ir::setAttributes(function, *op);
  return module;
}

Error runPipeline(Module& module, StringRef pipeline) {
  PassInstrumentationCallbacks callbacks;
  rl::passes::checkAfterEachPass(callbacks);
  PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
  for (auto registerPasses : kRegistries) registerPasses(builder);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline)) return error;
  passes.run(module, modules);
  return Error::success();
}

}  // namespace

int main(int argc, char** argv) {
  InitLLVM llvm(argc, argv);
  cl::OptionCategory category("Options");
  cl::opt<std::string> input(cl::Positional, cl::desc("[IR file]"), cl::init("-"), cl::cat(category));
  cl::opt<std::string> pipeline("passes", cl::desc("Passes to run, as for LLVM's opt"),
                                cl::init("no-op-module"), cl::cat(category));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Runs passes on shader IR and prints the result\n");

  LLVMContext context;
  std::unique_ptr<Module> module = readModule(input, context);
  if (!module) return 1;
  if (rl::Status status = rl::passes::check(*module); !status) return fail(status.error().message);
  if (Error error = runPipeline(*module, pipeline)) return fail(toString(std::move(error)));
  if (context.getDiagHandlerPtr()->HasErrors) return 1;
  outs() << *module;
  return 0;
}
