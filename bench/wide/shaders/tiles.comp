#version 460
#extension GL_GOOGLE_include_directive : require
// Traces between barriers: each pixel borrows its neighbours' occlusion through shared memory and the subgroup.
#extension GL_KHR_shader_subgroup_clustered : require
#include "query.glsl"

shared float visibility[8][8];

vec3 shade(vec3 direction, inout uint rng, inout uint rays) {
  ivec2 local = ivec2(gl_LocalInvocationID.xy);
  Surface s;
  bool isHit = intersect(view.eye, direction, s);
  float sum = 0.0;
  ++rays;
  for (int turn = 0; turn < 2; ++turn) {
    float open = 1.0;
    if (isHit) {
      ++rays;
      if (occluded(above(s), cosineAround(s.normal, rng), view.aoRadius)) open = 0.0;
    }
    visibility[local.y][local.x] = subgroupClusteredAdd(open, 2);
    barrier();
    for (int y = -1; y <= 1; ++y) sum += visibility[clamp(local.y + y, 0, 7)][local.x];
    barrier();
  }
  return isHit ? materials[s.material].color * sum / 12.0 : sky(direction);
}
