#version 460
#extension GL_GOOGLE_include_directive : require
#include "closest.glsl"
#include "bands.glsl"

layout(location = 0) rayPayloadInEXT Spectral path;

void main() {
  Surface s = hitSurface();
  vec3 color = min(albedo(s), 1.0);
  for (int band = 0; band < BANDS; ++band) {
    float place = float(band) / float(BANDS - 1);
    path.radiance[band] += 0.1 * path.throughput[band] * max(s.normal.y, 0.0);
    path.throughput[band] *= mix(mix(color.r, color.g, place), mix(color.g, color.b, place), place);
  }
  path.origin = above(s);
  path.direction = cosineAround(s.normal, path.rng);
}
