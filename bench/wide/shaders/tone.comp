#version 460
#extension GL_GOOGLE_include_directive : require
// Exposure, a vignette, a filmic curve and gamma.
#include "compute.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(noisy);
  if (pixel.x >= size.x || pixel.y >= size.y) return;
  vec2 offset = (vec2(pixel) + 0.5) / vec2(size) - 0.5;
  vec3 color = imageLoad(noisy, pixel).rgb * 0.6 * smoothstep(0.0, 0.7, 1.0 - length(offset));
  color = color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
  imageStore(display, pixel, vec4(pow(clamp(color, 0.0, 1.0), vec3(1.0 / 2.2)), 1.0));
}
