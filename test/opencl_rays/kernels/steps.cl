// For short kernels that one work-item runs, and that say what they see as floats.
#include "motion_blur.cl"

#define COMMITTED intel_hit_type_committed_hit
#define POTENTIAL intel_hit_type_potential_hit
#define SAY(value) (out[1 + (int)out[0]] = (value), out[0] += 1)
#define SAY3(vector) (SAY((vector).x), SAY((vector).y), SAY((vector).z))
#define KERNEL kernel void steps(Structure scene, Structure first, Structure second, global float* out)

typedef intel_raytracing_acceleration_structure_t Structure;

static intel_ray_desc_t from(float z, uint flags) {
  return (intel_ray_desc_t){{0.25f, 0.5f, z}, {0, 0, 1}, 0, 100, 0xff, flags};
}

static bool step_on(intel_ray_query_t q) {
  intel_ray_query_start_traversal(q);
  intel_ray_query_sync(q);
  return !intel_is_traversal_done(q);
}

static float finish(intel_ray_query_t q) {
  while (step_on(q))
    if (intel_get_hit_candidate(q, POTENTIAL) == intel_candidate_type_triangle)
      intel_ray_query_commit_potential_hit(q);
  return intel_get_hit_distance(q, COMMITTED);
}
