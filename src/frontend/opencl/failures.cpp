#include "frontend/opencl/failures.h"

#include "frontend/opencl/calls.h"
#include "frontend/opencl/raytracing/failure.h"
#include "frontend/opencl/root_words.h"

using namespace llvm;

namespace rl::opencl {

bool lowerFailures(Function& kernel) {
  bool mayFail = false;
  lowerBuiltinCalls(kernel, [&](IRBuilderBase& builder, CallInst& call, StringRef name) -> Value* {
    if (name != kFailFunction) return nullptr;
    mayFail = true;
    Value* address = createRootPointer(builder, offsetof(LaunchWords, failure));
    // Of several reasons, the same one wins in every run.
    return builder.CreateAtomicRMW(AtomicRMWInst::UMax, address, call.getArgOperand(0), {},
                                   AtomicOrdering::Monotonic);
  });
  return mayFail;
}

}  // namespace rl::opencl
