#include "passes/expand_derivatives.h"

#include "ir/stage_inputs.h"
#include "ir/values.h"
#include "ir/views.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

Value* expand(IRBuilderBase& builder, ir::DerivativeOp& derivative) {
  Value* lane = ir::createBuiltin(builder, ir::Builtin::SubgroupLane);
  Value* from = builder.CreateAnd(lane, ~derivative.clearedBits());
  Value* to = builder.CreateOr(from, derivative.step());
  Value* active = ir::createOp(builder, ir::Op::SubgroupBallot, {builder.getTrue()});
  Value* before = ir::createOp(builder, ir::Op::SubgroupShuffle, {derivative.value(), from});
  Value* after = ir::createOp(builder, ir::Op::SubgroupShuffle, {derivative.value(), to});
  Value* hasBefore = builder.CreateLShr(active, from);
  Value* hasBoth = createHasAny(builder, builder.CreateAnd(hasBefore, builder.CreateLShr(active, to)), 1);
  return builder.CreateSelect(hasBoth, builder.CreateFSub(after, before),
                              ConstantFP::getZero(derivative.getType()));
}

}  // namespace

PreservedAnalyses ExpandDerivativesPass::run(Function& function, FunctionAnalysisManager&) {
  return preserveControlFlow(lowerEach<ir::DerivativeOp>(function, expand));
}

}  // namespace rl::passes
