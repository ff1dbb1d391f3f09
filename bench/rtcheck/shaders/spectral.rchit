#version 460
#extension GL_GOOGLE_include_directive : require
// A coated surface, whose film has a procedural thickness. Each VARIANT is a different pattern.
#include "closest.glsl"
#include "spectral.glsl"

#ifndef VARIANT
#define VARIANT 0
#endif

layout(location = 0) rayPayloadInEXT Path path;

float lattice(ivec3 p) { return float(hash(uint(p.x) * 73u + uint(p.y) * 9157u + uint(p.z) * 810443u + VARIANT) >> 8); }

float noise(vec3 at) {
  ivec3 p = ivec3(floor(at));
  vec3 f = smoothstep(0.0, 1.0, at - floor(at));
  vec4 near = vec4(lattice(p), lattice(p + ivec3(0, 1, 0)), lattice(p + ivec3(0, 0, 1)), lattice(p + ivec3(0, 1, 1)));
  ++p.x;
  vec4 far = vec4(lattice(p), lattice(p + ivec3(0, 1, 0)), lattice(p + ivec3(0, 0, 1)), lattice(p + ivec3(0, 1, 1)));
  vec4 x = mix(near, far, f.x);
  vec2 y = mix(x.xz, x.yw, f.y);
  return mix(y.x, y.y, f.z) / 16777216.0;
}

float thickness(vec3 p) {
  p *= 0.5 + 0.125 * VARIANT;
  if ((VARIANT & 1) != 0) p += vec3(noise(p.yzx), noise(p.zxy), 0.0);
  float sum = noise(p) + 0.5 * noise(2.0 * p) + 0.25 * noise(4.0 * p);
  if ((VARIANT & 2) != 0) sum += 0.125 * noise(8.0 * p);
  if ((VARIANT & 4) != 0) sum = abs(2.0 * sum - 1.5);
  return (VARIANT & 8) != 0 ? sin(3.0 * sum + p.y) + 1.0 : sum;
}

void main() {
  Surface s = hitSurface();
  float cosine = abs(dot(s.normal, gl_WorldRayDirectionEXT));
  switch (materials[s.material].kind) {
    case DIFFUSE: scatterDiffuse(s, path.bounce); break;
    case METAL: scatterMetal(s, path.bounce); break;
    case GLASS: scatterGlass(s, path.bounce); break;
    default: emit(s.material, path.bounce); return;
  }
  path.distance += gl_HitTEXT;
  float phase = thickness(s.position) * (1.0 + cosine) * 3.0;
  for (int band = 0; band < BANDS; ++band) {
    vec4 interference = 0.85 + 0.15 * cos(phase / (0.4 + 0.3 * wavelengths(band)));
    path.throughput[band] *= spectrum(path.bounce.color, band) * interference;
  }
}
