#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) uniform Source { uint word; };

void main() {
  results.at[0] = 7;
  if (second != 0) results.at[0] = word;
}
