#include "frontend/spirv/builtins.h"

#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

using ir::Builtin;
using ir::RayValue;
using ir::StageValue;
using spv::BuiltIn;

Leaves vector(Translator& t, Builtin builtin) {
  return {t.builtin(builtin, 0), t.builtin(builtin, 1), t.builtin(builtin, 2)};
}

// The lanes from `first` up to but not including `end`, both counted from this one. Null is the subgroup's
// edge.
Leaves laneMask(Translator& t, std::optional<uint32_t> first, std::optional<uint32_t> end) {
  auto below = [&](uint32_t distance) {
    return lowBits(t, t.b.CreateAdd(t.builtin(Builtin::SubgroupLane), t.i32(distance)));
  };
  Scalar mask = end ? below(*end) : lowBits(t, t.builtin(Builtin::SubgroupSize));
  if (first) mask = t.b.CreateXor(mask, below(*first));
  return {mask, t.i32(0), t.i32(0), t.i32(0)};
}

Leaves incoming(Translator& t, RayValue value) {
  return rayValueLeaves(
      value, [&](unsigned component) { return readIncoming(t, t.interface.stage, value, component); });
}

Leaves stageValue(Translator& t, StageValue value) {
  require(existsIn(value, t.interface.stage), "not allowed in the ", stageName(t.interface.stage), " stage");
  if (value == StageValue::SampleId) t.stage.flags.insert(ir::kRunsPerSample);
  Leaves leaves;
  for (unsigned i = 0; i < componentsOf(value); ++i) leaves.push_back(ir::createStageValue(t.b, value, i));
  return leaves;
}

// Empty for one that is no built-in of drawing.
Leaves drawingLeaves(Translator& t, BuiltIn builtin) {
  switch (builtin) {
      // clang-format off
    case BuiltIn::VertexIndex: return stageValue(t, StageValue::VertexIndex);
    case BuiltIn::InstanceIndex: return stageValue(t, StageValue::InstanceIndex);
    case BuiltIn::BaseVertex: return stageValue(t, StageValue::BaseVertex);
    case BuiltIn::BaseInstance: return stageValue(t, StageValue::BaseInstance);
    case BuiltIn::DrawIndex: return stageValue(t, StageValue::DrawIndex);
    case BuiltIn::ViewIndex: return stageValue(t, StageValue::ViewIndex);
    case BuiltIn::FragCoord: return stageValue(t, StageValue::FragCoord);
    case BuiltIn::PointCoord: return stageValue(t, StageValue::PointCoord);
    case BuiltIn::FrontFacing: return {t.b.CreateIsNotNull(stageValue(t, StageValue::FrontFacing)[0])};
    case BuiltIn::PrimitiveId: return stageValue(t, StageValue::PrimitiveId);
    case BuiltIn::Layer: return stageValue(t, StageValue::Layer);
    case BuiltIn::ViewportIndex: return stageValue(t, StageValue::ViewportIndex);
    case BuiltIn::SampleId: return stageValue(t, StageValue::SampleId);
    case BuiltIn::SamplePosition: return samplePosition(t, stageValue(t, StageValue::SampleId)[0]);
    case BuiltIn::SampleMask: return stageValue(t, StageValue::SampleMask);
    // clang-format on
    case BuiltIn::HelperInvocation:
      t.requireStage({Stage::Fragment});
      return {t.op(ir::Op::IsHelper)};
    default:
      return {};
  }
}

Leaves builtinLeaves(Translator& t, BuiltIn builtin) {
  if (isGraphics(t.interface.stage))
    if (Leaves leaves = drawingLeaves(t, builtin); !leaves.empty()) return leaves;
  switch (builtin) {
      // clang-format off
    case BuiltIn::GlobalInvocationId:
    case BuiltIn::LaunchIdKHR: return vector(t, Builtin::GlobalId);
    case BuiltIn::NumWorkgroups:
    case BuiltIn::LaunchSizeKHR: return vector(t, Builtin::LaunchSize);
    case BuiltIn::WorkgroupId: return vector(t, Builtin::WorkgroupId);
    case BuiltIn::LocalInvocationId: return vector(t, Builtin::LocalId);
    case BuiltIn::LocalInvocationIndex: return {t.builtin(Builtin::LocalIndex)};
    case BuiltIn::DeviceIndex: return {t.i32(0)};
    case BuiltIn::SubgroupSize: return {t.builtin(Builtin::SubgroupSize)};
    case BuiltIn::SubgroupLocalInvocationId: return {t.builtin(Builtin::SubgroupLane)};
    case BuiltIn::SubgroupId: return {t.builtin(Builtin::SubgroupId)};
    case BuiltIn::NumSubgroups: return {t.builtin(Builtin::SubgroupCount)};
    case BuiltIn::SubgroupEqMask: return laneMask(t, 0, 1);
    case BuiltIn::SubgroupGeMask: return laneMask(t, 0, {});
    case BuiltIn::SubgroupGtMask: return laneMask(t, 1, {});
    case BuiltIn::SubgroupLeMask: return laneMask(t, {}, 1);
    case BuiltIn::SubgroupLtMask: return laneMask(t, {}, 0);
    case BuiltIn::WorldRayOriginKHR: return incoming(t, RayValue::WorldOrigin);
    case BuiltIn::WorldRayDirectionKHR: return incoming(t, RayValue::WorldDirection);
    case BuiltIn::ObjectRayOriginKHR: return incoming(t, RayValue::ObjectOrigin);
    case BuiltIn::ObjectRayDirectionKHR: return incoming(t, RayValue::ObjectDirection);
    case BuiltIn::RayTminKHR: return incoming(t, RayValue::TMin);
    case BuiltIn::RayTmaxKHR:
    case BuiltIn::HitTNV: return incoming(t, RayValue::T);
    case BuiltIn::ObjectToWorldKHR: return incoming(t, RayValue::ObjectToWorld);
    case BuiltIn::WorldToObjectKHR: return incoming(t, RayValue::WorldToObject);
    case BuiltIn::IncomingRayFlagsKHR: return incoming(t, RayValue::Flags);
    case BuiltIn::CullMaskKHR: return incoming(t, RayValue::CullMask);
    case BuiltIn::InstanceId: return incoming(t, RayValue::InstanceIndex);
    case BuiltIn::InstanceCustomIndexKHR: return incoming(t, RayValue::InstanceCustomIndex);
    case BuiltIn::RayGeometryIndexKHR: return incoming(t, RayValue::GeometryIndex);
    case BuiltIn::PrimitiveId: return incoming(t, RayValue::PrimitiveIndex);
    case BuiltIn::HitKindKHR: return incoming(t, RayValue::HitKind);
    // clang-format on
    case BuiltIn::WorkgroupSize:
      return llvm::map_to_vector<4>(t.interface.workgroupSize,
                                    [&](uint32_t extent) { return t.i32(extent); });
    default:
      refuse("built-in ", nameOf(builtin));
  }
}

}  // namespace

Value builtinValue(Translator& t, std::optional<uint32_t> builtin, const Type& type) {
  Leaves leaves;
  if (builtin) {
    leaves = builtinLeaves(t, BuiltIn(*builtin));
    if (BuiltIn(*builtin) == BuiltIn::SampleMask) leaves.resize(type.scalarCount, t.i32(0));
    require(type.hasLeaves(leaves), "built-in ", nameOf(BuiltIn(*builtin)), " has the wrong type");
  } else {
    require(type.kind == Kind::Struct, "an input must be a built-in");
    for (uint32_t member = 0; member < type.count; ++member) {
      t.spend(1);
      builtin = t.binary.decoration(type.id, spv::Decoration::BuiltIn, member);
      leaves.append(builtinValue(t, builtin, *type.part(member).type).leaves);
    }
  }
  return {&type, leaves};
}

Leaves rayValueLeaves(RayValue value, const std::function<Scalar(unsigned)>& read) {
  unsigned count = componentsOf(value);
  Leaves leaves;
  // SPIR-V has a matrix as four columns, and shader IR as three rows.
  for (unsigned i = 0; i < count; ++i) leaves.push_back(read(count == 12 ? i % 3 * 4 + i / 3 : i));
  return leaves;
}

}  // namespace rl::spirv
