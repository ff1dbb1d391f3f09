#version 460
#extension GL_GOOGLE_include_directive : require
// A family of materials for rtcheck's path tracer. The harness makes one shader for each value of VARIANT.
#include "closest.glsl"
#include "scatter.glsl"
#include "noise.glsl"

layout(constant_id = 0) const uint VARIANT = 0;
layout(location = 0) rayPayloadInEXT Bounce bounce;

void main() {
  Surface s = hitSurface();
  vec3 point = s.position * (5.0 + 0.25 * float(VARIANT));
  float pattern = VARIANT % 3u == 0u   ? valueNoise(point)
                  : VARIANT % 3u == 1u ? 0.5 + 0.5 * sin(point.x + 2.0 * cos(point.z))
                                       : exp(-length(fract(point) - 0.5));
  if (VARIANT % 4u == 3u)
    scatterMetal(s, bounce);
  else
    scatterDiffuse(s, bounce);
  bounce.color = min(bounce.color, 1.0) * mix(0.6, 1.0, pattern);
}
