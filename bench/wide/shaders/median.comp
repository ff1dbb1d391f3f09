#version 460
#extension GL_GOOGLE_include_directive : require
// A median filter that sorts a local array.
#include "compute.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(display);
  float window[25];
  int count = 0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      ivec2 other = clamp(pixel + ivec2(x, y), ivec2(0), size - 1);
      float value = inputs[other.y * size.x + other.x];
      int place = count++;
      for (; place > 0 && window[place - 1] > value; --place) window[place] = window[place - 1];
      window[place] = value;
    }
  }
  outputs[pixel.y * size.x + pixel.x] = window[12];
}
