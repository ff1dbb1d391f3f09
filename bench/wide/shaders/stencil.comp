#version 460
#extension GL_GOOGLE_include_directive : require
// A step of diffusion on a grid that wraps round, addressed by a linear index.
#include "compute.glsl"
layout(local_size_x = 64) in;

void main() {
  uvec2 size = uvec2(imageSize(display));
  uint index = linearGroup() * 64u + gl_LocalInvocationID.x, x = index % size.x, y = index / size.x;
  if (y >= size.y) return;
  float across = inputs[y * size.x + (x + 1u) % size.x] + inputs[y * size.x + (x + size.x - 1u) % size.x];
  float down = inputs[(y + 1u) % size.y * size.x + x] + inputs[(y + size.y - 1u) % size.y * size.x + x];
  outputs[index] = mix(inputs[index], 0.25 * (across + down), 0.8);
}
