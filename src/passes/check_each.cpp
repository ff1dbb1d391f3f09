#include "passes/check_each.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Verifier.h>

#include "ir/lint.h"

using namespace llvm;

namespace rl::passes {
namespace {

const Module& moduleOf(const Any& unit) {
  if (const auto* function = any_cast<const Function*>(&unit)) return *(*function)->getParent();
  if (const auto* loop = any_cast<const Loop*>(&unit)) return *(*loop)->getHeader()->getModule();
  if (const auto* component = any_cast<const LazyCallGraph::SCC*>(&unit))
    return *(*component)->begin()->getFunction().getParent();
  return *any_cast<const Module*>(unit);
}

}  // namespace

Status check(const Module& module) {
  std::string report;
  raw_string_ostream stream(report);
  if (verifyModule(module, &stream)) return invalidInput(StringRef(report).rtrim().str());
  return ir::lint(module);
}

void checkAfterEachPass(PassInstrumentationCallbacks& callbacks) {
  auto isBroken = std::make_shared<bool>(false);
  callbacks.registerShouldRunOptionalPassCallback([isBroken](StringRef, const Any&) { return !*isBroken; });
  callbacks.registerAfterPassCallback([isBroken](StringRef pass, const Any& unit, const PreservedAnalyses&) {
    if (*isBroken || isSpecialPass(pass, {"PassManager", "PassAdaptor"})) return;
    const Module& module = moduleOf(unit);
    Status status = check(module);
    *isBroken = !status;
    if (!status) module.getContext().emitError(pass + " left bad IR: " + status.error().message);
  });
}

}  // namespace rl::passes
