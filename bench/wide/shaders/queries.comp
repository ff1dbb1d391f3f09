#version 460
#extension GL_GOOGLE_include_directive : require
// Three queries that are live at once, and take turns.
#include "query.glsl"

vec3 shade(vec3 direction, inout uint rng, inout uint rays) {
  Surface s;
  ++rays;
  if (!intersect(view.eye, direction, s)) return sky(direction);
  rayQueryEXT toLamp, toSky, mirrored;
  vec4 toLight;
  vec3 light = lampLight(above(s), s.normal, vec2(0.5), toLight);
  uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT;
  rayQueryInitializeEXT(toLamp, world, flags, 0xff, above(s), 0.0, toLight.xyz, toLight.w * 0.99);
  rayQueryInitializeEXT(toSky, world, flags, 0xff, above(s), 0.0, cosineAround(s.normal, rng), view.aoRadius);
  rayQueryInitializeEXT(mirrored, world, gl_RayFlagsOpaqueEXT, 0xff, above(s), 0.0, reflect(direction, s.normal), FAR);
  for (bool isBusy = true; isBusy;) {
    isBusy = rayQueryProceedEXT(toLamp);
    if (rayQueryProceedEXT(toSky)) isBusy = true;
    if (rayQueryProceedEXT(mirrored)) isBusy = true;
  }
  rays += 3u;
  vec3 color = hasHit(toSky) ? vec3(0.05) : vec3(0.3);
  if (toLight.w > 0.0 && !hasHit(toLamp)) color += light;
  if (hasHit(mirrored)) color += 0.2 / (1.0 + rayQueryGetIntersectionTEXT(mirrored, true));
  return color * materials[s.material].color;
}
