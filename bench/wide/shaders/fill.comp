#version 460
#extension GL_GOOGLE_include_directive : require
// Makes the inputs of the shaders that trace no rays, and clears their outputs.
#include "compute.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(noisy);
  uint index = pixel.y * size.x + pixel.x, rng = hash(index), tile = hash(pixel.x / 37 * 997 + pixel.y / 29);
  vec3 color = unpackUnorm4x8(tile).rgb * 3.0 * (0.5 + random(rng));
  imageStore(noisy, pixel, vec4(color, float(tile >> 28) + 0.01 * float(pixel.x)));
  imageStore(display, pixel, vec4(0.0));
  inputs[index] = random(rng);
  outputs[index] = 0.0;
}
