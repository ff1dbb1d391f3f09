#version 460
#extension GL_GOOGLE_include_directive : require
// A histogram of each tile's luminance, with shared atomics.
#include "compute.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

shared uint bins[256];

void main() {
  bins[gl_LocalInvocationIndex] = 0u;
  barrier();
  float brightness = luminance(imageLoad(noisy, ivec2(gl_GlobalInvocationID.xy)).rgb);
  atomicAdd(bins[uint(clamp(brightness * 50.0, 0.0, 255.0))], 1u);
  barrier();
  outputs[linearGroup() * 256u + gl_LocalInvocationIndex] = float(bins[gl_LocalInvocationIndex]);
}
