#version 460
// Shades a sphere, and dimples it like an orange.
#extension GL_GOOGLE_include_directive : require
#include "shade.glsl"

hitAttributeEXT vec3 objectNormal;

void main() {
  vec3 dimples = sin(70 * objectNormal + 3 * sin(41 * objectNormal.yzx));
  RlSurface surface;
  surface.position = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
  surface.faceNormal = normalize(objectNormal * mat3(gl_WorldToObjectEXT));
  surface.normal = normalize(surface.faceNormal + 0.06 * dimples);
  surface.uv = vec2(0);
  surface.material = rlGeometries[HIT_GEOMETRY].material;
  payload.light = shadeOpaque(surface);
}
