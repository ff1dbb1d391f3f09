#version 460
#extension GL_GOOGLE_include_directive : require
// A box blur through texelFetch.
#include "compute.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), last = textureSize(noisyTexture, 0) - 1;
  vec4 sum = vec4(0.0);
  for (int y = -2; y <= 2; ++y)
    for (int x = -2; x <= 2; ++x) sum += texelFetch(noisyTexture, clamp(pixel + ivec2(x, y), ivec2(0), last), 0);
  imageStore(display, pixel, sum / 100.0);
}
