#include "frontend/opencl/refusals.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>

#include "frontend/opencl/arithmetic.h"
#include "frontend/opencl/calls.h"
#include "frontend/opencl/local_memory.h"
#include "frontend/opencl/work_items.h"
#include "ir/interface.h"

using namespace llvm;

namespace rl::opencl {
namespace {

// The feature that a type or a built-in function belongs to, or null.
const char* featureOf(StringRef name) {
  constexpr std::pair<const char*, const char*> kFeatures[] = {{"image", "images are"},
                                                               {"sampler", "images are"},
                                                               {"pipe", "pipes are"},
                                                               {"reserveid", "pipes are"},
                                                               {"queue", "device-side enqueue is"},
                                                               {"deviceevent", "device-side enqueue is"},
                                                               {"ndrange", "device-side enqueue is"}};
  for (auto [word, feature] : kFeatures)
    if (name.contains_insensitive(word)) return feature;
  return nullptr;
}

Status checkType(const Type* type, const auto& user) {
  const auto* opaque = dyn_cast<TargetExtType>(type);
  const char* feature = opaque ? featureOf(opaque->getName()) : nullptr;
  return feature ? unsupported(placeOf(user), feature, " not supported") : Status();
}

Status checkCall(const CallBase& call) {
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  if (!callee) return unsupported(placeOf(call), "function pointers, blocks and assembly are not supported");
  StringRef name = plainNameOf(*callee);
  if (!callee->isDeclaration() || ir::opOf(*callee) || isWorkItemFunction(*callee) || isMemoryFunction(name))
    return {};
  if (name.starts_with("rl_ldexp")) return {};  // the shader library's
  if (callee->isIntrinsic())
    return isPortable(*callee) ? Status() : unsupported(placeOf(call), name.str(), " is not supported");
  // Only built-in functions are mangled or reserved, unless a program overloads its own.
  const char* feature = callee->getName().starts_with("_") ? featureOf(name) : nullptr;
  if (feature) return unsupported(placeOf(call), feature, " not supported: ", name.str());
  return invalidInput(placeOf(call), "function ", name.str(), " has no definition");
}

// clang takes types that OpenCL C only reserves, for which some targets would call a library that is not
// there.
Status checkNumbers(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  bool convertsFloat = isa<SIToFPInst, UIToFPInst>(instruction) ||
                       (intrinsic && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                                                  intrinsic->getIntrinsicID()));
  auto check = [&](const Value& value) -> Status {
    const Type* type = value.getType()->getScalarType();
    if (type->isFP128Ty() || type->isBFloatTy())
      return unsupported(placeOf(instruction), type->isBFloatTy() ? "__bf16" : "long double",
                         " is not supported");
    if (convertsFloat && type->isIntegerTy(128))
      return unsupported(placeOf(instruction), "conversions between long long and floats are not supported");
    return {};
  };
  for (const Value* operand : instruction.operand_values()) RL_TRY(check(*operand));
  return check(instruction);
}

Status checkVariable(const AllocaInst& variable) {
  RL_TRY(checkType(variable.getAllocatedType(), *variable.getFunction()));
  if (!variable.isStaticAlloca()) return unsupported(placeOf(variable), "alloca is not supported");
  if (*variable.getAllocationSize(variable.getDataLayout()) > kMaxPrivateMemory)
    return invalidInput(placeOf(variable), "a private variable has more than ", kMaxPrivateMemory, " bytes");
  return {};
}

Status checkFunction(const Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    RL_TRY(checkNumbers(instruction));
    if (const auto* call = dyn_cast<CallBase>(&instruction)) RL_TRY(checkCall(*call));
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) RL_TRY(checkVariable(*variable));
  }
  return {};
}

std::string placeAt(const DIScope* scope, unsigned line) {
  return formatv("{0}:{1}: error: ", scope->getFilename(), line);
}

}  // namespace

std::string placeOf(const Function& function) {
  const DISubprogram* subprogram = function.getSubprogram();
  return subprogram ? placeAt(subprogram, subprogram->getLine()) : "";
}

std::string placeOf(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  return location ? placeAt(location->getScope(), location->getLine()) : placeOf(*instruction.getFunction());
}

Status checkParameter(const Argument& parameter) {
  return checkType(parameter.getType(), *parameter.getParent());
}

Status checkRecursion(Module& module) {
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (const Function* function = component->front()->getFunction(); function && component.hasCycle())
      return unsupported(placeOf(*function), "recursion is not supported: ", plainNameOf(*function).str(),
                         " calls itself");
  return {};
}

Status checkProgram(Module& module) {
  for (const Function& function : module) RL_TRY(checkFunction(function));
  for (const GlobalVariable& variable : module.globals())
    if (variable.isDeclaration())
      return invalidInput("variable ", variable.getName().str(), " has no definition");
  return module.alias_empty() ? Status() : unsupported("aliases are not supported");
}

}  // namespace rl::opencl
