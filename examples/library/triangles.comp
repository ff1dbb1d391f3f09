#version 460
// Looks straight down the z axis at the square from -1 to 1, and shows each hit's barycentrics.
#extension GL_EXT_ray_query : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1, rgba8) uniform image2D picture;
layout(push_constant) uniform Settings { vec3 sky; };

void main() {
  vec2 point = 2 * (gl_GlobalInvocationID.xy + 0.5) / imageSize(picture) - 1;
  vec3 origin = vec3(point.x, -point.y, 1);
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, origin, 0, vec3(0, 0, -1), 2);
  rayQueryProceedEXT(query);
  vec3 color = sky;
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionTriangleEXT) {
    vec2 weights = rayQueryGetIntersectionBarycentricsEXT(query, true);
    color = vec3(1 - weights.x - weights.y, weights);
  }
  imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(color, 1));
}
