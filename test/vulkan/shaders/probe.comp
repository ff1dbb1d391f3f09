#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "common.glsl"

layout(local_size_x = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;

// Ray i rises from (i + 0.25, 0.25, -1). Its results are a Hit of structures.h. A box is hit at t = 0.5.
void main() {
  uint i = gl_LocalInvocationIndex;
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(i + 0.25, 0.25, -1), 0, vec3(0, 0, 1), 100);
  while (rayQueryProceedEXT(query)) rayQueryGenerateIntersectionEXT(query, 0.5);
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return;
  results.at[4 * i] = uint(round(100 * rayQueryGetIntersectionTEXT(query, true)));
  results.at[4 * i + 1] = rayQueryGetIntersectionInstanceIdEXT(query, true);
  results.at[4 * i + 2] = rayQueryGetIntersectionGeometryIndexEXT(query, true);
  results.at[4 * i + 3] = rayQueryGetIntersectionPrimitiveIndexEXT(query, true);
}
