// Instructions and modes that only fragment shaders have.
#include <spirv/unified1/GLSL.std.450.h>

#include "frontend/spirv/instructions.h"
#include "frontend/spirv/stage_variables.h"

namespace rl::spirv {
namespace {

enum class Change { AlongX, AlongY, Width };

bool differentiate(Translator& t, Change change, bool isFine) {
  return elementwise<1>(t, 3, Number::Float, [&](Scalar x) {
    auto along = [&](unsigned axis) {
      return derivativeOf(t, t.b.CreateFPCast(x, t.b.getFloatTy()), axis, isFine);
    };
    auto size = [&](unsigned axis) { return magnitude(t, along(axis)); };
    if (change != Change::Width) return t.b.CreateFPCast(along(change == Change::AlongY), x->getType());
    Scalar alongX = size(0);
    return t.b.CreateFPCast(t.b.CreateFAdd(alongX, size(1)), x->getType());
  });
}

Leaves offsetOfSample(Translator& t, Scalar sample) {
  return mapLeaves([&](Scalar x) { return t.b.CreateFSub(x, llvm::ConstantFP::get(x->getType(), 0.5)); },
                   samplePosition(t, sample));
}

bool interpolate(Translator& t) {
  std::optional<Leaves> offset;
  switch (t.word(4)) {
    case GLSLstd450InterpolateAtCentroid:
      break;
    case GLSLstd450InterpolateAtSample:
      offset = offsetOfSample(t, t.index(6));
      break;
    case GLSLstd450InterpolateAtOffset:
      offset = mapLeaves([&](Scalar x) { return t.b.CreateFPCast(x, t.b.getFloatTy()); },
                         t.numbers(6, Number::Float, 2));
      break;
    default:
      return false;
  }
  t.requireStage({Stage::Fragment});
  t.define(interpolateAt(t, t.pointer(5), offset));
  return true;
}

}  // namespace

Scalar derivativeOf(Translator& t, Scalar value, unsigned axis, bool isFine) {
  t.requireStage({Stage::Fragment});
  return t.op(ir::Op::Derivative, {value, t.i32(axis), t.b.getInt1(isFine)});
}

Leaves samplePosition(Translator& t, Scalar sample) {
  Scalar hasSamples = t.b.CreateICmpUGT(ir::createStageValue(t.b, ir::StageValue::SampleCount), t.i32(1));
  return {ir::createSamplePosition(t.b, hasSamples, sample, 0),
          ir::createSamplePosition(t.b, hasSamples, sample, 1)};
}

bool applyFragmentMode(Translator& t) {
  if (t.interface.stage != Stage::Fragment) return false;
  switch (spv::ExecutionMode(t.word(2))) {
    case spv::ExecutionMode::EarlyFragmentTests:
      t.stage.flags.insert(ir::kHasEarlyTests);
      return true;
    case spv::ExecutionMode::OriginUpperLeft:
    case spv::ExecutionMode::DepthReplacing:
    case spv::ExecutionMode::DepthGreater:
    case spv::ExecutionMode::DepthLess:
    case spv::ExecutionMode::DepthUnchanged:
      return true;
    default:
      return false;
  }
}

bool translateFragment(Translator& t) {
  switch (t.opcode()) {
      // clang-format off
    case Op::OpDPdx:
    case Op::OpDPdxFine: return differentiate(t, Change::AlongX, true);
    case Op::OpDPdy:
    case Op::OpDPdyFine: return differentiate(t, Change::AlongY, true);
    case Op::OpFwidth:
    case Op::OpFwidthFine: return differentiate(t, Change::Width, true);
    case Op::OpDPdxCoarse: return differentiate(t, Change::AlongX, false);
    case Op::OpDPdyCoarse: return differentiate(t, Change::AlongY, false);
    case Op::OpFwidthCoarse: return differentiate(t, Change::Width, false);
    case Op::OpExtInst: return interpolate(t);
    // clang-format on
    case Op::OpDemoteToHelperInvocation:
      t.requireStage({Stage::Fragment});
      t.op(ir::Op::Demote);
      return true;
    case Op::OpIsHelperInvocationEXT:
      t.requireStage({Stage::Fragment});
      t.define(t.op(ir::Op::IsHelper));
      return true;
    default:
      return false;
  }
}

}  // namespace rl::spirv
