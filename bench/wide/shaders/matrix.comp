#version 460
#extension GL_GOOGLE_include_directive : require
// Squares a matrix, tile by tile in shared memory.
#include "compute.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

shared float left[16][16], right[16][16];

void main() {
  uvec2 local = gl_LocalInvocationID.xy, global = gl_GlobalInvocationID.xy;
  uint side = gl_NumWorkGroups.x * 16u;
  float sum = 0.0;
  for (uint tile = 0u; tile < side; tile += 16u) {
    left[local.y][local.x] = inputs[global.y * side + tile + local.x];
    right[local.y][local.x] = inputs[(tile + local.y) * side + global.x];
    barrier();
    for (uint k = 0u; k < 16u; ++k) sum += left[local.y][k] * right[k][local.x];
    barrier();
  }
  outputs[global.y * side + global.x] = sum - float(side) / 4.0;
}
