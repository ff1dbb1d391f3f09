// The job of openness.comp.

// Negative for a miss.
static float trace(intel_raytracing_acceleration_structure_t world, float3 origin, float3 direction, uint flags) {
  intel_ray_desc_t ray = {{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}, 1e-3f, 10.0f, 0xff,
                          flags | intel_ray_flags_force_opaque};
  intel_ray_query_t query = intel_ray_query_init(ray, world);
  intel_ray_query_start_traversal(query);
  intel_ray_query_sync(query);
  float distance = intel_has_committed_hit(query) ? intel_get_hit_distance(query, intel_hit_type_committed_hit) : -1;
  intel_ray_query_abandon(query);
  return distance;
}

kernel void openness(intel_raytracing_acceleration_structure_t world, global float* outputs) {
  uint x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  float2 place = ((float2)(x, y) + 0.5f) / (float2)(width, get_global_size(1)) * 3.8f - 1.9f;
  float3 ground = (float3)(place.x, 1, place.y);
  ground.y -= trace(world, ground, (float3)(0, -1, 0), 0) - 2e-3f;
  float open = 0;
  for (uint i = 0; i < 4; ++i) {
    float angle = ((x * 7 + y * 13) % 16 + 16 * i) * (6.2831853f / 64);
    float3 direction = (float3)(cos(angle), 0.4f, sin(angle));
    if (trace(world, ground, direction, intel_ray_flags_accept_first_hit_and_end_search) < 0) open += 0.25f;
  }
  outputs[y * width + x] = open;
}
