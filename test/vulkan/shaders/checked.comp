#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) buffer Buffers { uint words[]; } buffers[3];
layout(binding = 1, r32ui) uniform uimage2D images[3];

void main() {
  uint sum = buffers[first].words[second];
  sum += imageLoad(images[first], ivec2(second, 0)).r;
  results.at[0] = sum;
}
