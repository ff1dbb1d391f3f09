// The declarations that every OpenCL program starts with. The library reads them too, as C++.
//
// Motion blur is left out, because programs that use it declare its types themselves.
#define cl_intel_rt_production 1

// NOLINTBEGIN: C, with names that the extension fixes

typedef __private struct intel_ray_query_opaque_t* intel_ray_query_t;
typedef __global struct intel_raytracing_acceleration_structure_opaque_t*
    intel_raytracing_acceleration_structure_t;

typedef enum {
  intel_ray_flags_none = 0,
  intel_ray_flags_force_opaque = 1 << 0,
  intel_ray_flags_force_non_opaque = 1 << 1,
  intel_ray_flags_accept_first_hit_and_end_search = 1 << 2,
  intel_ray_flags_skip_closest_hit_shader = 1 << 3,
  intel_ray_flags_cull_back_facing_triangles = 1 << 4,
  intel_ray_flags_cull_front_facing_triangles = 1 << 5,
  intel_ray_flags_cull_opaque = 1 << 6,
  intel_ray_flags_cull_non_opaque = 1 << 7,
  intel_ray_flags_skip_triangles = 1 << 8,
  intel_ray_flags_skip_procedural_primitives = 1 << 9
} intel_ray_flags_t;

typedef enum intel_hit_type_t { intel_hit_type_committed_hit, intel_hit_type_potential_hit } intel_hit_type_t;
typedef enum { intel_candidate_type_triangle, intel_candidate_type_procedural } intel_candidate_type_t;

typedef struct {
  float x, y;
} intel_float2;

typedef struct {
  float x, y, z;
} intel_float3;

typedef struct {
  intel_float3 vx, vy, vz, p;
} intel_float4x3;

typedef struct {
  intel_float3 origin, direction;
  float tmin, tmax;
  unsigned mask;
  intel_ray_flags_t flags;
} intel_ray_desc_t;

// Parameters have no names, which a program's -D could break.

intel_ray_query_t intel_ray_query_init(intel_ray_desc_t, intel_raytracing_acceleration_structure_t);
void intel_ray_query_forward_ray(intel_ray_query_t, intel_ray_desc_t,
                                 intel_raytracing_acceleration_structure_t);
void intel_ray_query_commit_potential_hit(intel_ray_query_t);
void intel_ray_query_commit_potential_hit_override(intel_ray_query_t, float, intel_float2);
void intel_ray_query_start_traversal(intel_ray_query_t);
void intel_ray_query_sync(intel_ray_query_t);
void intel_ray_query_abandon(intel_ray_query_t);
bool intel_is_traversal_done(intel_ray_query_t);
bool intel_has_committed_hit(intel_ray_query_t);

unsigned intel_get_hit_bvh_level(intel_ray_query_t, intel_hit_type_t);
float intel_get_hit_distance(intel_ray_query_t, intel_hit_type_t);
intel_float2 intel_get_hit_barycentrics(intel_ray_query_t, intel_hit_type_t);
bool intel_get_hit_front_face(intel_ray_query_t, intel_hit_type_t);
unsigned intel_get_hit_geometry_id(intel_ray_query_t, intel_hit_type_t);
unsigned intel_get_hit_primitive_id(intel_ray_query_t, intel_hit_type_t);
unsigned intel_get_hit_triangle_primitive_id(intel_ray_query_t, intel_hit_type_t);
unsigned intel_get_hit_procedural_primitive_id(intel_ray_query_t, intel_hit_type_t);
unsigned intel_get_hit_instance_id(intel_ray_query_t, intel_hit_type_t);
unsigned intel_get_hit_instance_user_id(intel_ray_query_t, intel_hit_type_t);
intel_float4x3 intel_get_hit_world_to_object(intel_ray_query_t, intel_hit_type_t);
intel_float4x3 intel_get_hit_object_to_world(intel_ray_query_t, intel_hit_type_t);
intel_candidate_type_t intel_get_hit_candidate(intel_ray_query_t, intel_hit_type_t);
void intel_get_hit_triangle_vertices(intel_ray_query_t, intel_float3[3], intel_hit_type_t);

// The number is a level.
intel_float3 intel_get_ray_origin(intel_ray_query_t, unsigned);
intel_float3 intel_get_ray_direction(intel_ray_query_t, unsigned);
float intel_get_ray_tmin(intel_ray_query_t, unsigned);
intel_ray_flags_t intel_get_ray_flags(intel_ray_query_t, unsigned);
int intel_get_ray_mask(intel_ray_query_t, unsigned);

// NOLINTEND
