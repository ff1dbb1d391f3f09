#version 460
#extension GL_GOOGLE_include_directive : require
// One pass of an edge-avoiding a-trous filter.
#include "compute.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

const float kernel[3] = float[](3.0 / 8.0, 1.0 / 4.0, 1.0 / 16.0);

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(noisy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 centre = imageLoad(noisy, pixel);
  vec3 sum = vec3(0.0);
  float total = 0.0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      ivec2 other = pixel + 2 * ivec2(x, y);
      if (any(lessThan(other, ivec2(0))) || any(greaterThanEqual(other, size))) continue;
      vec4 tap = imageLoad(noisy, other);
      float distance = abs(luminance(tap.rgb) - luminance(centre.rgb)) * 0.5 + abs(tap.a - centre.a) * 4.0;
      float weight = kernel[abs(x)] * kernel[abs(y)] * exp(-distance);
      sum += tap.rgb * weight;
      total += weight;
    }
  }
  imageStore(display, pixel, vec4(sum / (4.0 * total), 1.0));
}
