#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) uniform sampler2DShadow depths;
layout(binding = 1) uniform usampler2D stencils;

void main() {
  results.at[0] = uint(textureLod(depths, vec3(0.5, 0.5, 0.2), 0) + 10 * textureLod(depths, vec3(0.5, 0.5, 0.3), 0));
  results.at[1] = texelFetch(stencils, ivec2(2, 0), 0).x;
}
