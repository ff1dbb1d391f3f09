#version 460
// Follows both the reflected and the refracted ray.
#extension GL_GOOGLE_include_directive : require
#include "shade.glsl"

hitAttributeEXT vec2 barycentrics;

void main() {
  RlSurface surface = rlSurface(HIT_GEOMETRY, gl_PrimitiveID, barycentrics, gl_ObjectToWorldEXT);
  RlMaterial material = rlMaterials[surface.material];
  vec3 direction = gl_WorldRayDirectionEXT;
  bool entering = dot(surface.faceNormal, direction) < 0;
  vec3 normal = entering ? surface.normal : -surface.normal;

  vec3 refracted = refract(direction, normal, entering ? 1 / material.ior : material.ior);
  vec3 mirrored = fresnel(vec3(0.04), min(-dot(normal, direction), -dot(normal, refracted)));
  vec3 light = gather(surface, reflect(direction, normal), mirrored);
  if (refracted != vec3(0)) light += gather(surface, refracted, (1 - mirrored) * material.baseColor.rgb);
  payload.light = light;
}
