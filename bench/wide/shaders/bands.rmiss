#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "bands.glsl"

layout(location = 0) rayPayloadInEXT Spectral path;

void main() {
  for (int band = 0; band < BANDS; ++band) path.radiance[band] += path.throughput[band] * (0.5 + 0.02 * float(band));
  path.isDone = true;
}
