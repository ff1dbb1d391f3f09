#include "ir/inspection.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace rl::ir {
namespace {

constexpr const char* kRayLog = "rl.ray-log";
constexpr const char* kDebugger = "rl.debugger";
constexpr const char* kDebuggedId[] = {"rl.debugged-x", "rl.debugged-y", "rl.debugged-z"};

}  // namespace

void askForRayLog(Module& module) { module.setModuleFlag(Module::Max, kRayLog, 1); }

bool wantsRayLog(const Module& module) { return module.getModuleFlag(kRayLog); }

void askForDebugger(Module& module, std::optional<std::array<uint32_t, 3>> id) {
  module.setModuleFlag(Module::Max, kDebugger, 1);
  if (!id) return;
  for (auto [flag, number] : zip(kDebuggedId, *id)) module.setModuleFlag(Module::Max, flag, number);
}

bool servesDebugger(const Module& module) { return module.getModuleFlag(kDebugger); }

std::optional<std::array<uint32_t, 3>> debuggedIdOf(const Module& module) {
  std::array<uint32_t, 3> id;
  for (auto [flag, number] : zip(kDebuggedId, id)) {
    auto* value = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(flag));
    if (!value) return std::nullopt;
    number = value->getZExtValue();
  }
  return id;
}

}  // namespace rl::ir
