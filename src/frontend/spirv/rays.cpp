// Ray queries, and the instructions of ray-tracing pipelines that do not end a block.
#include "frontend/spirv/builtins.h"
#include "frontend/spirv/checks.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"
#include "frontend/spirv/variables.h"

namespace rl::spirv {
namespace {

using ir::RayValue;

// A structure, `integers` 32-bit integers, and then origin, tmin, direction and tmax.
Leaves rayOperands(Translator& t, unsigned word, unsigned integers) {
  Leaves operands = t.value(word++, Kind::AccelerationStructure).leaves;
  while (integers--) operands.push_back(t.scalar(word++, t.b.getInt32Ty()));
  for (size_t count : {3, 1, 3, 1}) operands.append(t.leavesOf(word++, t.b.getFloatTy(), count));
  return operands;
}

Scalar queryAt(Translator& t, unsigned word) {
  Pointer query = t.pointer(word);
  require(query.pointee->kind == Kind::RayQuery && query.space == Space::Local, "%", t.word(word),
          " is not a ray query");
  return load(t, query).leaves[0];
}

bool command(Translator& t, ir::Op op, const Leaves& operands = {}) {
  t.op(op, join({queryAt(t, 1)}, operands));
  return true;
}

bool inquire(Translator& t, ir::Op op) {
  t.define(t.op(op, queryAt(t, 3)));
  return true;
}

bool isAboutCommitted(Translator& t) { return t.size() > 4 && t.constant(4); }

Leaves queryLeaves(Translator& t, RayValue value) {
  Scalar query = queryAt(t, 3);
  bool isCommitted = isAboutCommitted(t);
  return rayValueLeaves(
      value, [&](unsigned component) { return readQuery(t, query, value, component, isCommitted); });
}

bool get(Translator& t, RayValue value) {
  t.define(queryLeaves(t, value));
  return true;
}

bool getBool(Translator& t, RayValue value) {
  t.define(t.b.CreateIsNotNull(queryLeaves(t, value)[0]));
  return true;
}

// SPV_NV_ray_tracing names a variable by its location.
Pointer variableAtLocation(Translator& t, unsigned word, spv::StorageClass outgoing,
                           spv::StorageClass incoming) {
  uint64_t location = t.constant(word);
  t.spend(t.variables.size());
  for (auto [id, declaration] : t.variables)
    if (llvm::is_contained({outgoing, incoming}, spv::StorageClass(declaration->word(3))) &&
        t.binary.decoration(id, spv::Decoration::Location) == location)
      return t.pointerNamed(id);
  invalid("no variable of storage class ", nameOf(outgoing), " has location ", location);
}

// The last operand is a payload or callable data.
bool invoke(Translator& t, ir::Op op, Leaves operands, const Pointer& data) {
  require(data.space == Space::Local && !(data.qualifiers & kReadOnly), "the data is not in a variable");
  operands.push_back(addressOf(t, data, true));
  invokeShader(t, t.interface.stage, op, operands,
               describePayload(t, *data.pointee, t.variableNames.lookup(data.base)));
  return true;
}

bool trace(Translator& t, const Pointer& payload) {
  return invoke(t, ir::Op::Trace, rayOperands(t, 1, 5), payload);
}

bool call(Translator& t, const Pointer& data) { return invoke(t, ir::Op::Call, {t.index(1)}, data); }

}  // namespace

bool translateRayQuery(Translator& t) {
  switch (t.opcode()) {
      // clang-format off
    case Op::OpRayQueryInitializeKHR: return command(t, ir::Op::QueryInitialize, rayOperands(t, 2, 2));
    case Op::OpRayQueryTerminateKHR: return command(t, ir::Op::QueryAbort);
    case Op::OpRayQueryConfirmIntersectionKHR: return command(t, ir::Op::QueryCommitTriangle);
    case Op::OpRayQueryProceedKHR: return inquire(t, ir::Op::QueryProceed);
    case Op::OpRayQueryGetRayTMinKHR: return get(t, RayValue::TMin);
    case Op::OpRayQueryGetRayFlagsKHR: return get(t, RayValue::Flags);
    case Op::OpRayQueryGetWorldRayOriginKHR: return get(t, RayValue::WorldOrigin);
    case Op::OpRayQueryGetWorldRayDirectionKHR: return get(t, RayValue::WorldDirection);
    case Op::OpRayQueryGetIntersectionTKHR: return get(t, RayValue::T);
    case Op::OpRayQueryGetIntersectionInstanceCustomIndexKHR: return get(t, RayValue::InstanceCustomIndex);
    case Op::OpRayQueryGetIntersectionInstanceIdKHR: return get(t, RayValue::InstanceIndex);
    case Op::OpRayQueryGetIntersectionGeometryIndexKHR: return get(t, RayValue::GeometryIndex);
    case Op::OpRayQueryGetIntersectionPrimitiveIndexKHR: return get(t, RayValue::PrimitiveIndex);
    case Op::OpRayQueryGetIntersectionBarycentricsKHR: return get(t, RayValue::Barycentrics);
    case Op::OpRayQueryGetIntersectionObjectRayOriginKHR: return get(t, RayValue::ObjectOrigin);
    case Op::OpRayQueryGetIntersectionObjectRayDirectionKHR: return get(t, RayValue::ObjectDirection);
    case Op::OpRayQueryGetIntersectionObjectToWorldKHR: return get(t, RayValue::ObjectToWorld);
    case Op::OpRayQueryGetIntersectionWorldToObjectKHR: return get(t, RayValue::WorldToObject);
    case Op::OpRayQueryGetIntersectionFrontFaceKHR: return getBool(t, RayValue::FrontFace);
    case Op::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR: return getBool(t, RayValue::Opaque);
    // clang-format on
    case Op::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
      return get(t, RayValue::InstanceTableOffset);
    case Op::OpRayQueryGetIntersectionTypeKHR:
      return inquire(t, isAboutCommitted(t) ? ir::Op::QueryCommittedStatus : ir::Op::QueryCandidateType);
    case Op::OpRayQueryGenerateIntersectionKHR:
      return command(t, ir::Op::QueryCommitProcedural, {t.scalar(2, t.b.getFloatTy())});
    default:
      return false;
  }
}

bool translateRayTracing(Translator& t) {
  using enum spv::StorageClass;
  switch (t.opcode()) {
    case Op::OpTraceRayKHR:
      return trace(t, t.pointer(11));
    case Op::OpTraceNV:
      return trace(t, variableAtLocation(t, 11, RayPayloadKHR, IncomingRayPayloadKHR));
    case Op::OpExecuteCallableKHR:
      return call(t, t.pointer(2));
    case Op::OpExecuteCallableNV:
      return call(t, variableAtLocation(t, 2, CallableDataKHR, IncomingCallableDataKHR));
    case Op::OpReportIntersectionKHR:
      t.requireStage({Stage::Intersection});
      t.define(t.op(ir::Op::ReportHit, {t.scalar(3, t.b.getFloatTy()), t.index(4), reportedAttributes(t),
                                        t.i32(t.reportedAttributeSize)}));
      return true;
    default:
      return false;
  }
}

}  // namespace rl::spirv
