// For closest-hit shaders: sunlight, shadows and reflections.
#include "common.glsl"

const uint kMaxDepth = 8;
const float kLeastImportance = 0.02;

layout(location = 0) rayPayloadInEXT Payload payload;
layout(location = 1) rayPayloadEXT Payload next;
layout(location = 2) rayPayloadEXT bool sunIsVisible;

// The light that comes from `direction`, times `weight`.
vec3 gather(RlSurface surface, vec3 direction, vec3 weight) {
  next = Payload(vec3(0), payload.importance * max(weight.r, max(weight.g, weight.b)), payload.depth + 1);
  if (next.depth > kMaxDepth || next.importance < kLeastImportance) return weight * 0.5 * sky(direction);
  vec3 origin = lift(surface.position, surface.faceNormal, direction);
  traceRayEXT(rlScene, gl_RayFlagsNoneEXT, 0xff, 0, 0, kSkyMiss, origin, 0, direction, kFar, 1);
  return weight * next.light;
}

vec3 sunlightOn(RlSurface surface, vec3 normal) {
  if (dot(normal, kToSun) <= 0) return vec3(0);
  const uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
  sunIsVisible = false;
  vec3 origin = lift(surface.position, surface.faceNormal, kToSun);
  traceRayEXT(rlScene, flags, 0xff, 0, 0, kShadowMiss, origin, 0, kToSun, kFar, 2);
  return sunIsVisible ? kSunlight * dot(normal, kToSun) : vec3(0);
}

vec3 shadeOpaque(RlSurface surface) {
  RlMaterial material = rlMaterialAt(surface.material, surface.uv);
  vec3 color = material.baseColor.rgb;
  vec3 normal = faceforward(surface.normal, gl_WorldRayDirectionEXT, surface.faceNormal);
  vec3 matt = color * (1 - 0.9 * material.metallic);
  vec3 gloss = fresnel(mix(vec3(0.04), color, material.metallic), -dot(normal, gl_WorldRayDirectionEXT));

  float sharpness = 2 / max(pow(material.roughness, 4), 1e-3);
  float alignment = max(dot(normal, normalize(kToSun - gl_WorldRayDirectionEXT)), 0);
  vec3 highlight = gloss * min(pow(alignment, sharpness) * sharpness / 8, 20);
  vec3 ambient = 0.8 * mix(sky(vec3(0, -1, 0)), sky(vec3(0, 0.2, 1)), 0.5 + 0.5 * normal.y);
  vec3 light = material.emission + matt * ambient + (matt + highlight) / kPi * sunlightOn(surface, normal);
  float polish = max(1 - 2 * material.roughness, 0.8 * material.metallic);
  return light + gather(surface, reflect(gl_WorldRayDirectionEXT, normal), gloss * polish);
}
