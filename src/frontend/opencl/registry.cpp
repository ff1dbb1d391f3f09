#include "frontend/opencl/registry.h"

#include "frontend/opencl/address_spaces.h"
#include "frontend/opencl/alignment.h"
#include "frontend/opencl/arithmetic.h"
#include "frontend/opencl/bounds.h"
#include "frontend/opencl/layout.h"
#include "frontend/opencl/raytracing/merge_traversals.h"
#include "frontend/opencl/synchronisation.h"
#include "passes/registry.h"

using namespace llvm;

namespace rl::opencl {
namespace {

template <void kStep(Module&)>
struct ModuleStep : PassInfoMixin<ModuleStep<kStep>> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    kStep(module);
    return PreservedAnalyses::none();
  }
};

template <void kStep(Function&)>
struct FunctionStep : PassInfoMixin<FunctionStep<kStep>> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager&) {
    kStep(function);
    return PreservedAnalyses::none();
  }
};

}  // namespace

void registerPasses(PassBuilder& builder) {
  passes::registerPass<ModuleStep<adoptShaderLayout>>(builder, "opencl-adopt-layout");
  passes::registerPass<FunctionStep<confineAccesses>>(builder, "opencl-confine-accesses");
  passes::registerPass<FunctionStep<defineArithmetic>>(builder, "opencl-define-arithmetic");
  passes::registerPass<ModuleStep<flattenAddressSpaces>>(builder, "opencl-flatten-address-spaces");
  passes::registerPass<FunctionStep<limitAlignment>>(builder, "opencl-limit-alignment");
  passes::registerPass<FunctionStep<lowerSynchronisation>>(builder, "opencl-lower-synchronisation");
  passes::registerPass<FunctionStep<mergeTraversals>>(builder, "opencl-merge-traversals");
}

}  // namespace rl::opencl
