#version 460
#extension GL_GOOGLE_include_directive : require
// The brightest of 6 x 6 texels, through textureGather.
#include "compute.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec2 step = 1.0 / textureSize(noisyTexture, 0);
  vec4 most = vec4(0.0);
  for (int y = -2; y <= 2; y += 2)
    for (int x = -2; x <= 2; x += 2) most = max(most, textureGather(noisyTexture, (pixel + vec2(x, y)) * step, 1));
  imageStore(display, pixel, vec4(max(max(most.x, most.y), max(most.z, most.w)) / 4.0));
}
