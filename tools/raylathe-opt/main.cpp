// Runs passes, ours and LLVM's, on shader IR, and checks the IR after each.
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/WithColor.h>

#include "cpu/codegen/registry.h"
#include "cuda/codegen/registry.h"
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

rl::Status runPipeline(Module& module, StringRef pipeline) {
  RL_TRY(rl::passes::check(module));
  rl::passes::PassRunner runner(module, /*checksEachPass=*/true);
  rl::cpu::registerPasses(runner.builder());
  rl::cuda::registerPasses(runner.builder());
  return runner.run(pipeline);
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
  if (rl::Status status = runPipeline(*module, pipeline); !status) {
    WithColor::error() << status.error().message << '\n';
    return 1;
  }
  outs() << *module;
  return 0;
}
