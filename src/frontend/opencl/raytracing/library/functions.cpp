// The functions of cl_intel_rt_production, and those of motion blur.
#include "frontend/opencl/raytracing/library/query.h"

using namespace rl;
using namespace rl::opencl;

using Structure = intel_raytracing_acceleration_structure_t;

// Programs call it intel_ray_mblur_desc_t.
struct MovingRay {
  intel_ray_desc_t ray;
  float time;
};

namespace {

constexpr uint32_t kNoInstance = ~0u;
constexpr uint32_t kHasRayQueries = 1, kHasMotionBlur = 2;

Hit hitOf(intel_ray_query_t query, intel_hit_type_t type) {
  return type == intel_hit_type_committed_hit ? Query(query).committed() : Query(query).potential();
}

bool isInInstance(const Hit& hit) { return hit.exists() && !hit.isOutside; }

intel_float3 converted(Point point) { return {point.x, point.y, point.z}; }

intel_float4x3 matrixOf(const Hit& hit, float (abi::InstanceInfo::*member)[12]) {
  if (!isInInstance(hit)) return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
  const float* rows = hit.instance->info.*member;
  auto column = [&](uint32_t i) { return intel_float3{rows[i], rows[4 + i], rows[8 + i]}; };
  return {column(0), column(1), column(2), column(3)};
}

void copyVertices(const Hit& hit, float time, intel_float3* vertices) {
  Triangle triangle{};
  if (hit.kind == abi::kCommittedTriangle) {
    if (linksOf(hit.instance->bottom).corners)
      triangle = triangleAt(hit, time);
    else
      fail(Failure::NoVertices);
  }
#pragma unroll
  for (uint32_t corner = 0; corner < 3; ++corner) vertices[corner] = converted(triangle.corners[corner]);
}

}  // namespace

extern "C" {

// --- Steps.

intel_ray_query_t intel_ray_query_init(intel_ray_desc_t ray, Structure structure) {
  return Query::create({ray}, uint64_t(structure));
}

void intel_ray_query_forward_ray(intel_ray_query_t query, intel_ray_desc_t ray, Structure structure) {
  Query(query).forward({ray}, uint64_t(structure));
}

void intel_ray_query_commit_potential_hit(intel_ray_query_t query) { Query(query).commit(); }

void intel_ray_query_commit_potential_hit_override(intel_ray_query_t query, float distance, intel_float2 uv) {
  Query(query).commit(distance, uv.x, uv.y);
}

void intel_ray_query_start_traversal(intel_ray_query_t query) { Query(query).traverse(); }
void intel_ray_query_sync(intel_ray_query_t query) { Query(query).sync(); }
void intel_ray_query_abandon(intel_ray_query_t query) { Query(query).abandon(); }
bool intel_is_traversal_done(intel_ray_query_t query) { return Query(query).isDone(); }
bool intel_has_committed_hit(intel_ray_query_t query) { return Query(query).committed().exists(); }

// --- Hits.

unsigned intel_get_hit_bvh_level(intel_ray_query_t query, intel_hit_type_t type) {
  Hit hit = hitOf(query, type);
  return hit.exists() ? hit.level : 0;
}

float intel_get_hit_distance(intel_ray_query_t query, intel_hit_type_t type) {
  Hit hit = hitOf(query, type);
  return hit.exists() ? hit.t : __builtin_inff();
}

intel_float2 intel_get_hit_barycentrics(intel_ray_query_t query, intel_hit_type_t type) {
  Hit hit = hitOf(query, type);
  return {hit.u, hit.v};
}

bool intel_get_hit_front_face(intel_ray_query_t query, intel_hit_type_t type) {
  return hitOf(query, type).isFrontFace;
}

unsigned intel_get_hit_geometry_id(intel_ray_query_t query, intel_hit_type_t type) {
  return hitOf(query, type).geometry;
}

unsigned intel_get_hit_primitive_id(intel_ray_query_t query, intel_hit_type_t type) {
  return hitOf(query, type).primitive;
}

unsigned intel_get_hit_triangle_primitive_id(intel_ray_query_t query, intel_hit_type_t type) {
  return intel_get_hit_primitive_id(query, type);
}

unsigned intel_get_hit_procedural_primitive_id(intel_ray_query_t query, intel_hit_type_t type) {
  return intel_get_hit_primitive_id(query, type);
}

unsigned intel_get_hit_instance_id(intel_ray_query_t query, intel_hit_type_t type) {
  Hit hit = hitOf(query, type);
  return isInInstance(hit) ? hit.instance->info.index : kNoInstance;
}

unsigned intel_get_hit_instance_user_id(intel_ray_query_t query, intel_hit_type_t type) {
  Hit hit = hitOf(query, type);
  return isInInstance(hit) ? hit.instance->info.customIndex : kNoInstance;
}

intel_float4x3 intel_get_hit_world_to_object(intel_ray_query_t query, intel_hit_type_t type) {
  return matrixOf(hitOf(query, type), &abi::InstanceInfo::worldToObject);
}

intel_float4x3 intel_get_hit_object_to_world(intel_ray_query_t query, intel_hit_type_t type) {
  return matrixOf(hitOf(query, type), &abi::InstanceInfo::objectToWorld);
}

intel_candidate_type_t intel_get_hit_candidate(intel_ray_query_t query, intel_hit_type_t type) {
  return hitOf(query, type).kind == abi::kCommittedProcedural ? intel_candidate_type_procedural
                                                              : intel_candidate_type_triangle;
}

void intel_get_hit_triangle_vertices(intel_ray_query_t query, intel_float3* vertices, intel_hit_type_t type) {
  copyVertices(hitOf(query, type), 0, vertices);
}

// --- Rays.

intel_float3 intel_get_ray_origin(intel_ray_query_t query, unsigned level) {
  return converted(Query(query).vectorAt<RayValue::WorldOrigin, RayValue::ObjectOrigin>(level));
}

intel_float3 intel_get_ray_direction(intel_ray_query_t query, unsigned level) {
  return converted(Query(query).vectorAt<RayValue::WorldDirection, RayValue::ObjectDirection>(level));
}

float intel_get_ray_tmin(intel_ray_query_t query, unsigned level) { return Query(query).tMinAt(level); }
int intel_get_ray_mask(intel_ray_query_t query, unsigned level) { return Query(query).maskAt(level); }

intel_ray_flags_t intel_get_ray_flags(intel_ray_query_t query, unsigned level) {
  return intel_ray_flags_t(Query(query).rayAt(level).flags);
}

// --- Motion blur.

unsigned intel_get_raytracing_ext_flag() { return kHasRayQueries | kHasMotionBlur; }

intel_ray_query_t intel_ray_query_init_mblur(MovingRay moving, Structure structure) {
  return Query::create({moving.ray, moving.time, true}, uint64_t(structure));
}

void intel_ray_query_forward_ray_mblur(intel_ray_query_t query, MovingRay moving, Structure structure) {
  Query(query).forward({moving.ray, moving.time, true}, uint64_t(structure));
}

float intel_get_ray_time(intel_ray_query_t query, unsigned level) { return Query(query).rayAt(level).time; }

void intel_get_hit_triangle_vertices_mblur(intel_ray_query_t query, intel_float3* vertices,
                                           intel_hit_type_t type, float time) {
  copyVertices(hitOf(query, type), time, vertices);
}

}  // extern "C"
