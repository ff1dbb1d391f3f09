// Reports all that a query says of its hit. It accepts the triangle candidates whose index is even.
//
// With MOTION, rays have a time. With FORWARD, box p at level 1 is a way into `inner`, which lies p units along x.
#ifdef MOTION
#include "motion_blur.cl"
#endif

typedef struct {
  intel_float3 origin;
  float tmin;
  intel_float3 direction;
  float tmax;
  uint flags, mask;
  float time;
} Ray;

typedef struct {
  uint level, procedural, instance, geometry, primitive;
} Name;

#define MAX_CANDIDATES 8

typedef struct {
  uint has_hit;
  Name name;
  uint user_id, front_face;
  float t;
  intel_float2 uv;
  intel_float3 vertices[3];
  intel_float4x3 to_world;
  intel_float3 origin;  // at level 0, once all is over
  uint forwards, candidate_count;
  Name candidates[MAX_CANDIDATES];
} Report;

static Name name_of(intel_ray_query_t q, intel_hit_type_t type) {
  return (Name){intel_get_hit_bvh_level(q, type), intel_get_hit_candidate(q, type),
                intel_get_hit_instance_id(q, type), intel_get_hit_geometry_id(q, type),
                intel_get_hit_primitive_id(q, type)};
}

#ifdef MOTION
#define DESCRIBE(r) (intel_ray_mblur_desc_t){r.origin, r.direction, r.tmin, r.tmax, r.mask, r.flags, r.time}
#define intel_ray_query_init intel_ray_query_init_mblur
#define intel_ray_query_forward_ray intel_ray_query_forward_ray_mblur
#define intel_get_hit_triangle_vertices(q, out, type) \
  intel_get_hit_triangle_vertices_mblur(q, out, type, intel_get_ray_time(q, 0))
#else
#define DESCRIBE(r) (intel_ray_desc_t){r.origin, r.direction, r.tmin, r.tmax, r.mask, r.flags}
#endif

kernel void search(intel_raytracing_acceleration_structure_t scene,
                   intel_raytracing_acceleration_structure_t inner, global const Ray* rays, global Report* reports) {
  Ray ray = rays[get_global_id(0)];
  global Report* report = &reports[get_global_id(0)];
  intel_ray_query_t q = intel_ray_query_init(DESCRIBE(ray), scene);
  for (;;) {
    intel_ray_query_start_traversal(q);
    intel_ray_query_sync(q);
    if (intel_is_traversal_done(q)) break;
    Name name = name_of(q, intel_hit_type_potential_hit);
#ifdef FORWARD
    if (name.procedural && name.level == 1) {
      Ray moved = ray;
      moved.origin.x -= name.primitive;
      intel_ray_query_forward_ray(q, DESCRIBE(moved), inner);
      ++report->forwards;
      continue;
    }
#endif
    if (report->candidate_count < MAX_CANDIDATES) report->candidates[report->candidate_count++] = name;
    if (!name.procedural && name.primitive % 2 == 0) intel_ray_query_commit_potential_hit(q);
  }

  const intel_hit_type_t committed = intel_hit_type_committed_hit;
  report->has_hit = intel_has_committed_hit(q);
  report->name = name_of(q, committed);
  report->user_id = intel_get_hit_instance_user_id(q, committed);
  report->front_face = intel_get_hit_front_face(q, committed);
  report->t = intel_get_hit_distance(q, committed);
  report->uv = intel_get_hit_barycentrics(q, committed);
  intel_float3 vertices[3];
  intel_get_hit_triangle_vertices(q, vertices, committed);
  for (int i = 0; i < 3; ++i) report->vertices[i] = vertices[i];
  report->to_world = intel_get_hit_object_to_world(q, committed);
  report->origin = intel_get_ray_origin(q, 0);
  intel_ray_query_abandon(q);
}
