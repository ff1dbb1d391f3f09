#version 460
#extension GL_GOOGLE_include_directive : require
// The sum of each workgroup's inputs, by a tree in shared memory.
#include "compute.glsl"
layout(local_size_x = 256) in;

shared float partial[256];

void main() {
  uint local = gl_LocalInvocationID.x;
  partial[local] = inputs[linearGroup() * 256u + local];
  barrier();
  for (uint stride = 128u; stride > 0u; stride >>= 1) {
    if (local < stride) partial[local] += partial[local + stride];
    barrier();
  }
  if (local == 0u) outputs[linearGroup()] = partial[0];
}
