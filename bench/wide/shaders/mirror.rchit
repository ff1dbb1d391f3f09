#version 460
#extension GL_GOOGLE_include_directive : require
// Traces a shadow ray and, twice at most, a reflection.
#include "closest.glsl"
#include "mirror.glsl"
#include "shadow.glsl"

layout(location = 0) rayPayloadInEXT Reflection seen;

void main() {
  Surface s = hitSurface();
  vec4 toLight;
  vec3 light = lampLight(above(s), s.normal, vec2(0.5), toLight), color = 0.1 * albedo(s);
  if (toLight.w > 0.0) {
    ++seen.rays;
    if (!occluded(above(s), toLight.xyz, toLight.w * 0.99)) color += albedo(s) * light;
  }
  if (seen.depth++ < 2u) {
    ++seen.rays;
    vec3 mirrored = reflect(gl_WorldRayDirectionEXT, s.normal);
    traceRayEXT(world, gl_RayFlagsOpaqueEXT, 0xff, 0, 1, 0, above(s), 0.0, mirrored, FAR, 0);
    color += 0.4 * seen.color;
  }
  seen.color = color;
}
