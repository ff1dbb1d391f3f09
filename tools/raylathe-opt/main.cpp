// Runs passes, ours and LLVM's, on shader IR, and checks the IR after each.
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/ToolOutputFile.h>
#include <llvm/Support/WithColor.h>

#include "cpu/codegen/registry.h"
#include "cuda/codegen/registry.h"
#include "frontend/opencl/registry.h"
#include "igc_inputs.h"
#include "igc_options.h"
#include "ir/ops.h"
#include "ir/shader.h"
#include "passes/check_each.h"
#include "passes/runner.h"

using namespace llvm;

namespace {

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

rl::Status runPipelines(Module& module, ArrayRef<std::string> pipelines) {
  RL_TRY(rl::passes::check(module));
  rl::passes::PassRunner runner(module, /*checksEachPass=*/true);
  rl::cpu::registerPasses(runner.builder());
  rl::cuda::registerPasses(runner.builder());
  rl::opencl::registerPasses(runner.builder());
  for (const std::string& pipeline : pipelines) RL_TRY(runner.run(pipeline));
  return {};
}

rl::Status writeModule(const Module& module, const std::string& path) {
  std::error_code error;
  ToolOutputFile file(path, error, sys::fs::OF_Text);
  if (error) return rl::invalidInput("cannot write ", path, ": ", error.message());
  file.os() << module;
  file.keep();
  return {};
}

struct Options {
  cl::OptionCategory category{"Options"};
  cl::opt<std::string> input{cl::Positional, cl::desc("[IR file]"), cl::init("-"), cl::cat(category)};
  cl::opt<std::string> output{"o", cl::desc("Where to write the result"), cl::value_desc("file"),
                              cl::init("-"), cl::cat(category)};
  cl::opt<std::string> passes{"passes", cl::desc("Passes to run, as for LLVM's opt"), cl::cat(category)};
  cl::opt<bool> debugifies{"enable-debugify",
                           cl::desc("Add debug locations, and check that the passes keep them"),
                           cl::cat(category)};
  cl::opt<bool> isQuiet{"disable-output", cl::desc("Write no result"), cl::cat(category)};
  rl::IgcOptions igc{category};
};

rl::Status process(Module& module, const Options& options) {
  std::vector<std::string> pipelines = RL_TRY(options.igc.pipelines());
  if (!options.passes.empty()) pipelines.push_back(options.passes);
  if (options.debugifies) {
    pipelines.insert(pipelines.begin(), "debugify");
    pipelines.emplace_back("check-debugify");
  }
  if (!options.igc.stage().empty()) rl::importIgcInputs(module, options.igc.stage());
  RL_TRY(runPipelines(module, pipelines));
  return options.isQuiet ? rl::Status() : writeModule(module, options.output);
}

}  // namespace

int main(int argc, char** argv) {
  InitLLVM llvm(argc, argv);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "Runs passes on shader IR and prints the result\n");

  LLVMContext context;
  std::unique_ptr<Module> module = readModule(options.input, context);
  if (!module) return 1;
  if (rl::Status status = process(*module, options); !status) {
    WithColor::error() << status.error().message << '\n';
    return 1;
  }
  return 0;
}
