#include "frontend/opencl/raytracing/raytracing.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "abi/opencl_rays.h"
#include "frontend/opencl/raytracing/failure.h"
#include "frontend/opencl/raytracing/merge_traversals.h"
#include "frontend/opencl/raytracing/query_pools.h"
#include "ir/ops.h"
#include "ir/shader.h"
#include "passes/inline_all.h"
#include "passes/resolve_ocl_raytracing_builtins.h"
#include "passes/runner.h"

using namespace llvm;

namespace rl::opencl {
namespace {

// What a function does, itself or through those that it calls.
enum Need : unsigned { kQueries = 1, kForwarding = 2, kMotion = 4 };

bool isOfExtension(const Function& function) {
  // A program may give its own functions the prefix, but only they have debug information.
  return !function.isDeclaration() && !function.getSubprogram() && function.getName().starts_with("intel_");
}

bool isInit(const Function& function) {
  return is_contained({"intel_ray_query_init", "intel_ray_query_init_mblur"}, function.getName());
}

unsigned ownNeedsOf(const Function& function) {
  if (passes::isRaytracingBuiltin(function) || ir::opOf(function) ||
      function.getName().starts_with("raylathe."))
    return kQueries;
  return StringSwitch<unsigned>(function.getName())
      .Case("intel_ray_query_forward_ray", kForwarding)
      .Case("intel_ray_query_init_mblur", kMotion)
      .Case("intel_ray_query_forward_ray_mblur", kForwarding | kMotion)
      .Default(0);
}

// The library is C++, which has other attributes and another calling convention.
void adoptOperation(Function& declaration, ir::Op op) {
  declaration.setAttributes({});
  declaration.setCallingConv(CallingConv::C);
  ir::setAttributes(declaration, op);
  for (User* user : declaration.users()) {
    cast<CallInst>(user)->setAttributes({});
    cast<CallInst>(user)->setCallingConv(CallingConv::C);
  }
}

// A program that declares a function itself may give its pointers other address spaces.
Status conform(CallInst& call, Function& callee) {
  FunctionType* type = callee.getFunctionType();
  bool fits = call.getType() == type->getReturnType() && call.arg_size() == type->getNumParams();
  for (unsigned i = 0; fits && i < call.arg_size(); ++i) {
    Value* given = call.getArgOperand(i);
    if (given->getType()->isPointerTy() && type->getParamType(i)->isPointerTy())
      call.setArgOperand(i, IRBuilder<>(&call).CreateAddrSpaceCast(given, type->getParamType(i)));
    fits = call.getArgOperand(i)->getType() == type->getParamType(i);
  }
  if (!fits) return invalidInput(callee.getName().str(), " is declared with the wrong type");
  call.setCalledFunction(&callee);
  return {};
}

Status adoptLibrary(Module& module) {
  for (Function& function : module) {
    if (std::optional<ir::Op> op = ir::opOf(function)) adoptOperation(function, *op);
    if (!isOfExtension(function)) continue;
    for (User* user : to_vector(function.users()))
      if (auto* call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == &function)
        RL_TRY(conform(*call, function));
  }
  return {};
}

// The functions that have any needs, callees first. None is recursive.
MapVector<Function*, unsigned> findNeeds(Module& module) {
  MapVector<Function*, unsigned> needs;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    Function* function = component->front()->getFunction();
    if (!function) continue;
    unsigned all = ownNeedsOf(*function);
    for (const auto& [call, callee] : *component->front()) all |= needs.lookup(callee->getFunction());
    if (all) needs[function] = all;
  }
  return needs;
}

void inlineCall(CallInst& call) {
  // Scopes would say that memory does not change, across stops too.
  for (Argument& parameter : call.getCalledFunction()->args()) parameter.removeAttr(Attribute::NoAlias);
  InlineFunctionInfo info;
  InlineFunction(call, info, false, nullptr, /*InsertLifetime=*/false);
}

// Last call first, as in InlineAllPass.
void inlineCalls(Function& function, function_ref<bool(Function&)> isWanted) {
  SmallVector<CallInst*> calls = ir::collect<CallInst>(function);
  for (CallInst* call : reverse(calls))
    if (Function* callee = call->getCalledFunction(); callee && !callee->isDeclaration() && isWanted(*callee))
      inlineCall(*call);
}

void specialise(Function& kernel, unsigned needs) {
  if (needs & kForwarding) ir::setNumber(kernel, passes::kBvhLevels, abi::opencl::kMaxLevels);
  for (CallInst* call : ir::collect<CallInst>(kernel))
    for (auto [name, need] : {std::pair("raylathe.forwards", kForwarding), {"raylathe.moves", kMotion}})
      if (call && call->getCalledOperand()->getName() == name)
        ir::replace(std::exchange(call, nullptr), ConstantInt::getBool(kernel.getContext(), needs & need));
}

void poolQueries(Function& kernel) {
  IRBuilder<> types(kernel.getContext());
  SmallVector<CallInst*> calls = ir::collect<CallInst>(kernel);
  erase_if(calls, [](const CallInst* call) {
    return !call->getCalledFunction() || !isInit(*call->getCalledFunction()) || !outlivesNextCall(*call);
  });
  for (CallInst* call : calls)
    drawFromPool(
        *call, kernel.getParent()->getOrInsertFunction(kFailFunction, types.getVoidTy(), types.getInt32Ty()));
}

Status fold(Module& module) {
  return passes::PassRunner(module, false)
      .run("globaldce,function(sroa<preserve-cfg>,early-cse<memssa>,sccp,instsimplify,simplifycfg,adce)");
}

}  // namespace

// A query lives in variables of the function that begins it, so all that touches one goes into its kernel.
Status resolveRayTracing(Module& module) {
  RL_TRY(adoptLibrary(module));
  if (none_of(module, passes::isRaytracingBuiltin)) return {};
  MapVector<Function*, unsigned> needs = findNeeds(module);
  if (!passes::fitsWhenInlined(module)) return invalidInput("the program is too large once it is inlined");
  for (Function* function : needs.keys())
    inlineCalls(*function, [&](Function& callee) {
      return needs.contains(&callee) && (isOfExtension(*function) || !isOfExtension(callee));
    });
  needs.remove_if(
      [](const auto& entry) { return entry.first->getCallingConv() != CallingConv::SPIR_KERNEL; });

  RL_TRY(fold(module));
  for (auto [kernel, own] : needs) {
    mergeTraversals(*kernel);
    inlineCalls(*kernel, [](Function& callee) { return isOfExtension(callee) && !isInit(callee); });
    specialise(*kernel, own);
  }
  RL_TRY(fold(module));
  for (auto [kernel, own] : needs) {
    poolQueries(*kernel);
    inlineCalls(*kernel, isInit);
    specialise(*kernel, own);
  }
  RL_TRY(passes::PassRunner(module, false).run("globaldce,igc-resolve-ocl-raytracing-builtins"));
  // A query leads to its globals, they to its record, and that to constants. Each round finds one link.
  for (unsigned round = 0; round < 4; ++round) RL_TRY(fold(module));
  return {};
}

}  // namespace rl::opencl
