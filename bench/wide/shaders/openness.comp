#version 460
// How much of the sky each point of a landscape sees. openness.cl is the same job.
#extension GL_EXT_ray_query : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform accelerationStructureEXT world;
layout(binding = 11) buffer Outputs { float outputs[]; };

// Negative for a miss.
float trace(vec3 origin, vec3 direction, uint flags) {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, world, flags | gl_RayFlagsOpaqueEXT, 0xff, origin, 1e-3, direction, 10.0);
  rayQueryProceedEXT(query);
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return -1.0;
  return rayQueryGetIntersectionTEXT(query, true);
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy, size = gl_NumWorkGroups.xy * 8u;
  vec2 place = (vec2(pixel) + 0.5) / vec2(size) * 3.8 - 1.9;
  vec3 ground = vec3(place.x, 1.0, place.y);
  ground.y -= trace(ground, vec3(0.0, -1.0, 0.0), 0u) - 2e-3;
  float open = 0.0;
  for (uint i = 0u; i < 4u; ++i) {
    float angle = float((pixel.x * 7u + pixel.y * 13u) % 16u + 16u * i) * (6.2831853 / 64.0);
    if (trace(ground, vec3(cos(angle), 0.4, sin(angle)), gl_RayFlagsTerminateOnFirstHitEXT) < 0.0) open += 0.25;
  }
  outputs[pixel.y * size.x + pixel.x] = open;
}
