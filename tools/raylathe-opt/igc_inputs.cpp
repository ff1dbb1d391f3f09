#include "igc_inputs.h"

#include "ir/stage_inputs.h"

using namespace llvm;

namespace rl {
namespace {

using enum ir::Interpolation;
using ir::Op;

// By Intel's numbers.
constexpr uint64_t kFirstDomainCoordinate = 21;
constexpr ir::Interpolation kInterpolations[] = {Perspective,         Constant,     Perspective,
                                                 PerspectiveCentroid, Linear,       LinearCentroid,
                                                 PerspectiveSample,   LinearSample, PerVertex};

// Null for any other call, and for operands that are not constants.
Value* translate(CallInst& call) {
  StringRef name = call.getCalledOperand()->getName();
  if (!name.consume_front("llvm.genx.GenISA.") || call.arg_empty() || !call.getType()->isSingleValueType() ||
      !all_of(call.args(), IsaPred<ConstantInt>))
    return nullptr;
  auto operand = [&](unsigned i) { return cast<ConstantInt>(call.getArgOperand(i))->getLimitedValue(); };
  IRBuilder<> builder(&call);
  if (name.starts_with("RuntimeValue."))
    return ir::createOp(builder, Op::RootGlobal, builder.getInt32(operand(0)), call.getType());
  if (uint64_t axis = operand(0) - kFirstDomainCoordinate;
      name.starts_with("DCL.SystemValue.") && axis < 3 && call.getType()->isFloatTy())
    return ir::createOp(builder, Op::TessellationCoordinate, builder.getInt32(axis));

  // The one counts components, and the other attributes.
  bool isScalar = name.starts_with("DCL.inputVec.");
  if ((!isScalar && !name.starts_with("DCL.ShaderInputVec.")) || call.arg_size() != 2 ||
      operand(1) >= std::size(kInterpolations))
    return nullptr;
  uint64_t component = isScalar ? operand(0) : 4 * operand(0);
  return ir::createOp(builder, Op::Input,
                      {builder.getInt32(component / 4), builder.getInt32(component % 4),
                       builder.getInt32(uint32_t(kInterpolations[operand(1)]))},
                      call.getType());
}

}  // namespace

void importIgcInputs(Module& module, StringRef stage) {
  for (Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr(ir::kGraphicsStage, stage);
    for (CallInst* call : ir::collect<CallInst>(function))
      if (Value* imported = translate(*call)) ir::replace(call, imported);
  }
}

}  // namespace rl
