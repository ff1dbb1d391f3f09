#include "passes/query_record.h"

#include "abi/invocation.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::Hit;
using abi::InstanceInfo;
using abi::QueryRecord;
using ir::RayValue;

static_assert(abi::kHitKindBackFace == (abi::kHitKindFrontFace | 1));

class RecordReader {
 public:
  RecordReader(IRBuilderBase& builder, const HitSource& source) : builder_(builder), source_(source) {}

  Value* read(RayValue value, unsigned component) {
    size_t step = component * sizeof(float);
    switch (value) {
      case RayValue::WorldOrigin:
        return ofRecord(float_, offsetof(QueryRecord, ray.origin) + step);
      case RayValue::WorldDirection:
        return ofRecord(float_, offsetof(QueryRecord, ray.direction) + step);
      case RayValue::TMin:
        return ofRecord(float_, offsetof(QueryRecord, ray.tMin));
      case RayValue::T:
        return ofHit(float_, offsetof(Hit, t));
      case RayValue::ObjectOrigin:
        return source_.isCandidate ? ofRecord(float_, offsetof(QueryRecord, objectRay.origin) + step)
                                   : toObjectSpace(RayValue::WorldOrigin, component);
      case RayValue::ObjectDirection:
        return source_.isCandidate ? ofRecord(float_, offsetof(QueryRecord, objectRay.direction) + step)
                                   : toObjectSpace(RayValue::WorldDirection, component);
      case RayValue::Barycentrics:
        return ofHit(float_, offsetof(Hit, u) + step);
      case RayValue::ObjectToWorld:
        return ofInstance(float_, offsetof(InstanceInfo, objectToWorld) + step);
      case RayValue::WorldToObject:
        return ofInstance(float_, offsetof(InstanceInfo, worldToObject) + step);
      case RayValue::Flags:
        return builder_.CreateAnd(ofRecord(word_, offsetof(QueryRecord, flags)),
                                  (1 << abi::kPipelineFlagsShift) - 1);
      case RayValue::CullMask:
        return builder_.CreateAnd(ofRecord(word_, offsetof(QueryRecord, mask)), 0xff);
      case RayValue::InstanceIndex:
        return ofInstance(word_, offsetof(InstanceInfo, index));
      case RayValue::InstanceCustomIndex:
        return ofInstance(word_, offsetof(InstanceInfo, customIndex));
      case RayValue::InstanceTableOffset:
        return ofInstance(word_, offsetof(InstanceInfo, tableOffset));
      case RayValue::GeometryIndex:
        return ofHit(word_, offsetof(Hit, geometry));
      case RayValue::PrimitiveIndex:
        return ofHit(word_, offsetof(Hit, primitive));
      case RayValue::FrontFace:
        return builder_.CreateXor(hitFlag(abi::kHitBackFace), 1);
      case RayValue::Opaque:
        return hitFlag(abi::kHitOpaque);
      case RayValue::HitKind:
        return builder_.CreateOr(hitFlag(abi::kHitBackFace), abi::kHitKindFrontFace);
    }
    llvm_unreachable("the lint checks ray values");
  }

 private:
  // A shader may read what nothing has written. Frozen, that is some value and no licence for the optimiser.
  Value* load(Type* type, Value* base, size_t offset) {
    return builder_.CreateFreeze(builder_.CreateLoad(type, ir::createOffset(builder_, base, offset)));
  }

  Value* ofRecord(Type* type, size_t offset) { return load(type, source_.record, offset); }
  Value* ofHit(Type* type, size_t offset) { return load(type, source_.hit, offset); }

  Value* ofInstance(Type* type, size_t offset) {
    if (!instance_) instance_ = loadInstance(builder_, source_);
    return ir::createInvariantLoad(builder_, type, ir::createOffset(builder_, instance_, offset),
                                   commonAlignment(Align::Of<InstanceInfo>(), offset));
  }

  Value* hitFlag(abi::HitFlag flag) {
    return builder_.CreateZExt(createHasAny(builder_, ofHit(word_, offsetof(Hit, flags)), flag), word_);
  }

  // In the traverser's order of operations, so that a hit's ray is the same before and after it is committed.
  Value* toObjectSpace(RayValue world, unsigned row) {
    auto element = [&](unsigned column) { return read(RayValue::WorldToObject, 4 * row + column); };
    Value* sum = world == RayValue::WorldOrigin ? element(3) : nullptr;
    for (unsigned column : {2, 1, 0}) {
      Value* factor = element(column);
      Value* coordinate = read(world, column);
      sum = sum ? builder_.CreateFMA(factor, coordinate, sum) : builder_.CreateFMul(factor, coordinate);
    }
    return sum;
  }

  IRBuilderBase& builder_;
  const HitSource& source_;
  Type* float_ = builder_.getFloatTy();
  Type* word_ = builder_.getInt32Ty();
  Value* instance_ = nullptr;
};

}  // namespace

void storeRay(IRBuilderBase& builder, Value* record, Value* structure, Value* flags, Value* mask,
              ArrayRef<Value*> ray) {
  auto store = [&](Value* value, size_t offset) {
    builder.CreateStore(value, ir::createOffset(builder, record, offset));
  };
  for (auto [index, value] : enumerate(ray)) store(value, offsetof(QueryRecord, ray) + index * sizeof(float));
  store(structure, offsetof(QueryRecord, structure));
  store(flags, offsetof(QueryRecord, flags));
  store(mask, offsetof(QueryRecord, mask));
}

Value* createInitialState(IRBuilderBase& builder, Value* flags) {
  return builder.CreateSelect(createHasAny(builder, flags, abi::kRayFirstHit),
                              builder.getInt32(abi::kControlInitial | abi::kStateFirstHit),
                              builder.getInt32(abi::kControlInitial));
}

Value* loadInstance(IRBuilderBase& builder, const HitSource& source) {
  Value* instance =
      builder.CreateLoad(builder.getPtrTy(), ir::createOffset(builder, source.hit, offsetof(Hit, instance)));
  if (source.exists == builder.getTrue()) return instance;
  return builder.CreateSelect(source.exists, instance, createZeroPage(builder), "instance");
}

Value* loadRayValue(IRBuilderBase& builder, const HitSource& source, RayValue value, unsigned component) {
  return RecordReader(builder, source).read(value, component);
}

}  // namespace rl::passes
