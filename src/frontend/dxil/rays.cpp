// Ray queries, and the operations of the ray-tracing stages. Direct3D numbers its flags, hit kinds and
// statuses as shader IR does.
#include "frontend/common/memory.h"
#include "frontend/dxil/handles.h"
#include "frontend/dxil/payload_fields.h"
#include "frontend/dxil/pointers.h"

namespace rl::dxil {
namespace {

using ir::Op;
using enum ir::RayValue;

constexpr bool kCandidate = false, kCommitted = true;
constexpr unsigned kRows = 3, kColumns = 4;
// An origin, a near limit, a direction and a far limit.
constexpr unsigned kRayOperands = 8;

Scalar structureAt(Call& c, unsigned operand) {
  Location structure = locate(c, operand, resourceAt(c, operand).shape == Shape::AccelerationStructure);
  return structure.descriptor ? addressOfStructure(c.b, structure.descriptor) : structure.address;
}

// What the operands from `first` on choose: nothing, an axis, or a row and a column.
unsigned componentAt(const Call& c, unsigned first, ir::RayValue value) {
  unsigned count = componentsOf(value);
  if (count == kRows * kColumns) return c.constant(first, kRows) * kColumns + c.constant(first + 1, kColumns);
  return count == 1 ? 0 : c.constant(first, count);
}

// --- Stages.

template <ir::Builtin kBuiltin>
Meaning launchValue(Call& c) {
  require(c.t.stage != Stage::Compute, "not allowed in the compute stage");
  return readBuiltin(c.b, kBuiltin, c.constant(0, 3));
}

template <ir::RayValue kValue>
Meaning incoming(Call& c) {
  return readIncoming(c.b, c.t.stage, kValue, componentAt(c, 0, kValue));
}

template <Op kEnd>
Meaning endShader(Call& c) {
  requireStage(c.t.stage, Stage::AnyHit);
  ir::createOp(c.b, kEnd);
  c.b.CreateUnreachable();
  c.b.SetInsertPoint(c.t.newBlock());
  return {};
}

// The call's last operand is a payload or callable data.
Meaning invoke(Call& c, Op op, const Leaves& operands) {
  const llvm::Value& pointer = *c.source.getArgOperand(c.source.arg_size() - 1);
  const std::string type = c.t.wantsPayloadTypes() ? describePayload(c.t.layout, pointer) : "";
  lend(c.t, c.operands.back(),
       [&](Scalar data) { invokeShader(c.b, c.t.stage, op, join(operands, data), type); });
  return {};
}

Meaning trace(Call& c) {
  return invoke(c, Op::Trace, join({structureAt(c, 0)}, c.slice(1, 5 + kRayOperands)));
}

Meaning call(Call& c) { return invoke(c, Op::Call, {c[0]}); }

Meaning report(Call& c) {
  requireStage(c.t.stage, Stage::Intersection);
  Copy attributes = copyOf(c.t, c.operands[2]);
  requireHitAttributeSize(attributes.size);
  return ir::createOp(c.b, Op::ReportHit, {c[0], c[1], attributes.address, c.t.i32(attributes.size)});
}

// --- Queries.

Meaning allocateQuery(Call& c) { return ir::createOp(c.b, Op::QueryAllocate, c.t.i32(c.constant(0))); }

Meaning startQuery(Call& c) {
  ir::createOp(c.b, Op::QueryInitialize, join({c[0], structureAt(c, 1)}, c.slice(2, 2 + kRayOperands)));
  return {};
}

template <Op kOp>
Meaning onQuery(Call& c) {
  Scalar result = ir::createOp(c.b, kOp, c.slice(0, c.operands.size()));
  return result->getType()->isVoidTy() ? Meaning() : result;
}

template <ir::RayValue kValue, bool kIsCommitted = kCandidate>
Meaning query(Call& c) {
  Scalar value = readQuery(c.b, c[0], kValue, componentAt(c, 1, kValue), kIsCommitted);
  return kValue == FrontFace ? c.b.CreateIsNotNull(value) : value;
}

Meaning isNotOpaque(Call& c) { return c.b.CreateIsNull(query<Opaque>(c).leaves[0]); }

constexpr Operation kOperations[] = {
    {141, "InstanceID", "", "", incoming<InstanceCustomIndex>},
    {142, "InstanceIndex", "", "", incoming<InstanceIndex>},
    {143, "HitKind", "", "", incoming<HitKind>},
    {144, "RayFlags", "", "", incoming<Flags>},
    {145, "DispatchRaysIndex", "c", "", launchValue<ir::Builtin::GlobalId>},
    {146, "DispatchRaysDimensions", "c", "", launchValue<ir::Builtin::LaunchSize>},
    {147, "WorldRayOrigin", "c", "", incoming<WorldOrigin>},
    {148, "WorldRayDirection", "c", "", incoming<WorldDirection>},
    {149, "ObjectRayOrigin", "c", "", incoming<ObjectOrigin>},
    {150, "ObjectRayDirection", "c", "", incoming<ObjectDirection>},
    {151, "ObjectToWorld", "ic", "", incoming<ObjectToWorld>},
    {152, "WorldToObject", "ic", "", incoming<WorldToObject>},
    {153, "RayTMin", "", "", incoming<TMin>},
    {154, "RayTCurrent", "", "", incoming<T>},
    {155, "IgnoreHit", "", "", endShader<Op::IgnoreHit>},
    {156, "AcceptHitAndEndSearch", "", "", endShader<Op::EndSearch>},
    {157, "TraceRay", "HiiiiiffffffffP", "", trace},
    {158, "ReportHit", "fiP", "", report},
    {159, "CallShader", "iP", "", call},
    {161, "PrimitiveIndex", "", "", incoming<PrimitiveIndex>},
    {178, "AllocateRayQuery", "i", "", allocateQuery},
    {179, "RayQuery_TraceRayInline", "iHiiffffffff", "", startQuery},
    {180, "RayQuery_Proceed", "i", "", onQuery<Op::QueryProceed>},
    {181, "RayQuery_Abort", "i", "", onQuery<Op::QueryAbort>},
    {182, "RayQuery_CommitNonOpaqueTriangleHit", "i", "", onQuery<Op::QueryCommitTriangle>},
    {183, "RayQuery_CommitProceduralPrimitiveHit", "if", "", onQuery<Op::QueryCommitProcedural>},
    {184, "RayQuery_CommittedStatus", "i", "", onQuery<Op::QueryCommittedStatus>},
    {185, "RayQuery_CandidateType", "i", "", onQuery<Op::QueryCandidateType>},
    {186, "RayQuery_CandidateObjectToWorld3x4", "iic", "", query<ObjectToWorld>},
    {187, "RayQuery_CandidateWorldToObject3x4", "iic", "", query<WorldToObject>},
    {188, "RayQuery_CommittedObjectToWorld3x4", "iic", "", query<ObjectToWorld, kCommitted>},
    {189, "RayQuery_CommittedWorldToObject3x4", "iic", "", query<WorldToObject, kCommitted>},
    {190, "RayQuery_CandidateProceduralPrimitiveNonOpaque", "i", "", isNotOpaque},
    {191, "RayQuery_CandidateTriangleFrontFace", "i", "", query<FrontFace>},
    {192, "RayQuery_CommittedTriangleFrontFace", "i", "", query<FrontFace, kCommitted>},
    {193, "RayQuery_CandidateTriangleBarycentrics", "ic", "", query<Barycentrics>},
    {194, "RayQuery_CommittedTriangleBarycentrics", "ic", "", query<Barycentrics, kCommitted>},
    {195, "RayQuery_RayFlags", "i", "", query<Flags>},
    {196, "RayQuery_WorldRayOrigin", "ic", "", query<WorldOrigin>},
    {197, "RayQuery_WorldRayDirection", "ic", "", query<WorldDirection>},
    {198, "RayQuery_RayTMin", "i", "", query<TMin>},
    {199, "RayQuery_CandidateTriangleRayT", "i", "", query<T>},
    {200, "RayQuery_CommittedRayT", "i", "", query<T, kCommitted>},
    {201, "RayQuery_CandidateInstanceIndex", "i", "", query<InstanceIndex>},
    {202, "RayQuery_CandidateInstanceID", "i", "", query<InstanceCustomIndex>},
    {203, "RayQuery_CandidateGeometryIndex", "i", "", query<GeometryIndex>},
    {204, "RayQuery_CandidatePrimitiveIndex", "i", "", query<PrimitiveIndex>},
    {205, "RayQuery_CandidateObjectRayOrigin", "ic", "", query<ObjectOrigin>},
    {206, "RayQuery_CandidateObjectRayDirection", "ic", "", query<ObjectDirection>},
    {207, "RayQuery_CommittedInstanceIndex", "i", "", query<InstanceIndex, kCommitted>},
    {208, "RayQuery_CommittedInstanceID", "i", "", query<InstanceCustomIndex, kCommitted>},
    {209, "RayQuery_CommittedGeometryIndex", "i", "", query<GeometryIndex, kCommitted>},
    {210, "RayQuery_CommittedPrimitiveIndex", "i", "", query<PrimitiveIndex, kCommitted>},
    {211, "RayQuery_CommittedObjectRayOrigin", "ic", "", query<ObjectOrigin, kCommitted>},
    {212, "RayQuery_CommittedObjectRayDirection", "ic", "", query<ObjectDirection, kCommitted>},
    {213, "GeometryIndex", "", "", incoming<GeometryIndex>},
    {214, "RayQuery_CandidateInstanceContributionToHitGroupIndex", "i", "", query<InstanceTableOffset>},
    {215, "RayQuery_CommittedInstanceContributionToHitGroupIndex", "i", "",
     query<InstanceTableOffset, kCommitted>},
};

}  // namespace

std::span<const Operation> rayOperations() { return kOperations; }

}  // namespace rl::dxil
