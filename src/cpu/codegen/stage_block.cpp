#include "cpu/codegen/stage_block.h"

#include "abi/graphics.h"
#include "ir/values.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::cpu {
namespace {

using abi::FragmentBatch;
using abi::FragmentBlock;
using abi::Plane;
using abi::Primitive;
using abi::VertexBlock;
using ir::StageValue;

static_assert(abi::kBatchLanes == abi::kSubgroupSize);

}  // namespace

Value* StageBlock::load(Type* type, Value* base, size_t offset) {
  return ir::createInvariantLoad(builder_, type, ir::createOffset(builder_, base, offset));
}

Value* StageBlock::block() { return ir::createOp(builder_, ir::Op::StageBlock); }

Value* StageBlock::wordOf(size_t row) {
  Value* index = builder_.CreateZExt(ir::createBuiltin(builder_, ir::Builtin::LocalIndex),
                                     builder_.getInt64Ty(), "", /*IsNonNeg=*/true);
  return ir::createOffset(builder_, builder_.CreateGEP(builder_.getInt32Ty(), block(), index), row);
}

Value* StageBlock::batch() {
  Value* index =
      builder_.CreateZExt(ir::createBuiltin(builder_, ir::Builtin::SubgroupId), builder_.getInt64Ty());
  Value* offset = builder_.CreateMul(index, builder_.getInt64(sizeof(FragmentBatch)));
  return ir::createOffset(builder_, builder_.CreatePtrAdd(block(), offset), offsetof(FragmentBlock, batches));
}

Value* StageBlock::primitive() {
  return load(builder_.getPtrTy(), batch(), offsetof(FragmentBatch, primitive));
}

Value* StageBlock::pixel(unsigned axis) {
  size_t corners = axis == 0 ? offsetof(FragmentBatch, x) : offsetof(FragmentBatch, y);
  Value* lane = ir::createBuiltin(builder_, ir::Builtin::SubgroupLane);
  Value *first = loadWord(batch(), corners), *second = loadWord(batch(), corners + sizeof(int32_t));
  Value* corner = builder_.CreateSelect(builder_.CreateICmpULT(lane, builder_.getInt32(4)), first, second);
  return builder_.CreateAdd(corner, builder_.CreateAnd(builder_.CreateLShr(lane, axis), 1));
}

// Bit 8 * s is set if the lane covers sample s.
Value* StageBlock::coverage() {
  Value* all = loadWord(batch(), offsetof(FragmentBatch, coverage));
  return builder_.CreateAnd(builder_.CreateLShr(all, ir::createBuiltin(builder_, ir::Builtin::SubgroupLane)),
                            abi::kEverySample);
}

PixelOffset StageBlock::usualOffset() {
  Value* sample = builder_.CreateZExt(value(StageValue::SampleId, 0), builder_.getInt64Ty());
  Value* base = builder_.CreateGEP(ArrayType::get(builder_.getFloatTy(), 2), block(), sample);
  constexpr size_t kOffsets = offsetof(FragmentBlock, offsets);
  return {loadFloat(base, kOffsets), loadFloat(base, kOffsets + sizeof(float))};
}

// The first covered sample, unless all or none are.
PixelOffset StageBlock::centroidOffset() {
  Value* covered = coverage();
  Value* isPartial = builder_.CreateICmpULT(builder_.CreateSub(covered, builder_.getInt32(1)),
                                            builder_.getInt32(abi::kEverySample - 1));
  Value* hasSamples = builder_.CreateICmpUGT(value(StageValue::SampleCount, 0), builder_.getInt32(1));
  isPartial = builder_.CreateAnd(isPartial, hasSamples);
  Value* sample = builder_.getInt32(3);
  for (uint32_t earlier : {2, 1, 0})
    sample = builder_.CreateSelect(builder_.CreateIsNull(builder_.CreateAnd(covered, 1 << 8 * earlier)),
                                   sample, builder_.getInt32(earlier));
  PixelOffset offset = usualOffset();
  for (unsigned axis : {0, 1})
    offset[axis] = builder_.CreateSelect(
        isPartial, ir::createSamplePosition(builder_, builder_.getTrue(), sample, axis), offset[axis]);
  return offset;
}

// `plane` is where it lies in the primitive.
Value* StageBlock::planeAt(size_t plane, PixelOffset offset) {
  Value* base = primitive();
  Value* sum = loadFloat(base, plane + offsetof(Plane, atOrigin));
  for (unsigned axis : {1, 0}) {
    Value* origin = loadWord(base, axis == 0 ? offsetof(Primitive, originX) : offsetof(Primitive, originY));
    Value* corner = builder_.CreateSIToFP(builder_.CreateSub(pixel(axis), origin), builder_.getFloatTy());
    Value* slope = loadFloat(base, plane + (axis == 0 ? offsetof(Plane, perX) : offsetof(Plane, perY)));
    sum = builder_.CreateFMA(slope, builder_.CreateFAdd(corner, offset[axis]), sum);
  }
  return sum;
}

Value* StageBlock::flatInput(Type* type, uint32_t slot) {
  return load(type, load(builder_.getPtrTy(), primitive(), offsetof(Primitive, provoking)),
              slot * sizeof(uint32_t));
}

Value* StageBlock::interpolate(uint32_t slot, bool isLinear, PixelOffset offset) {
  auto atVertex = [&](size_t vertex) {
    size_t field = offsetof(Primitive, vertices) + vertex * sizeof(uint64_t);
    return loadFloat(load(builder_.getPtrTy(), primitive(), field), slot * sizeof(uint32_t));
  };
  Value* w = isLinear ? nullptr
                      : builder_.CreateFDiv(ConstantFP::get(builder_.getFloatTy(), 1),
                                            planeAt(offsetof(Primitive, inverseW), offset));
  Value *first = atVertex(0), *sum = first;
  for (size_t other : {0, 1}) {
    size_t planes = isLinear ? offsetof(Primitive, linear) : offsetof(Primitive, perspective);
    Value* weight = planeAt(planes + other * sizeof(Plane), offset);
    if (w) weight = builder_.CreateFMul(weight, w);
    sum = builder_.CreateFMA(weight, builder_.CreateFSub(atVertex(other + 1), first), sum);
  }
  return sum;
}

Value* StageBlock::fragCoord(unsigned component) {
  PixelOffset offset = usualOffset();
  if (component < 2)
    return builder_.CreateFAdd(builder_.CreateSIToFP(pixel(component), builder_.getFloatTy()),
                               offset[component]);
  return planeAt(component == 2 ? offsetof(Primitive, depth) : offsetof(Primitive, inverseW), offset);
}

Value* StageBlock::value(StageValue value, unsigned component) {
  switch (value) {
      // clang-format off
    case StageValue::VertexIndex: return loadWord(wordOf(offsetof(VertexBlock, vertexIndex)), 0);
    case StageValue::InstanceIndex: return loadWord(wordOf(offsetof(VertexBlock, instanceIndex)), 0);
    case StageValue::BaseVertex: return loadWord(block(), offsetof(VertexBlock, baseVertex));
    case StageValue::BaseInstance: return loadWord(block(), offsetof(VertexBlock, baseInstance));
    case StageValue::DrawIndex: return loadWord(block(), offsetof(VertexBlock, drawIndex));
    case StageValue::FragCoord: return fragCoord(component);
    case StageValue::FrontFacing: return loadWord(primitive(), offsetof(Primitive, isFrontFacing));
    case StageValue::PrimitiveId: return loadWord(primitive(), offsetof(Primitive, index));
    case StageValue::Layer: return loadWord(primitive(), offsetof(Primitive, layer));
    case StageValue::ViewportIndex: return loadWord(primitive(), offsetof(Primitive, viewport));
    case StageValue::SampleId: return loadWord(batch(), offsetof(FragmentBatch, sample));
    case StageValue::SampleCount: return loadWord(block(), offsetof(FragmentBlock, samples));
    // clang-format on
    case StageValue::ViewIndex:
      return loadWord(block(), stage_ == Stage::Vertex ? offsetof(VertexBlock, viewIndex)
                                                       : offsetof(FragmentBlock, viewIndex));
    case StageValue::PointCoord:
      return planeAt(offsetof(Primitive, linear) + component * sizeof(Plane), usualOffset());
    case StageValue::SampleMask:  // the product has bit 8 * s at 24 + s
      return builder_.CreateLShr(builder_.CreateMul(coverage(), builder_.getInt32(0x01020408)), 24);
    case StageValue::StartsAsHelper:
      return builder_.CreateZExt(builder_.CreateIsNull(coverage()), builder_.getInt32Ty());
  }
  llvm_unreachable("the lint checks stage values");
}

}  // namespace rl::cpu
