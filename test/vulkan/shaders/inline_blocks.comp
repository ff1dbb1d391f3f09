#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) uniform Small { uvec3 small; };
layout(binding = 1) uniform Large { uvec4 large[4096]; };

void main() {
  for (uint i = 0; i < 3; ++i) results.at[i] = small[i];
  for (uint i = 0; i < 4; ++i) results.at[3 + i] = large[first][i];
}
