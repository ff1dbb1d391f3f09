#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// Samples beyond the right edge, where the address mode decides.
layout(binding = 0) uniform sampler2D combined[2];
layout(binding = 1) uniform texture2D image;
layout(binding = 2) uniform sampler separate;

uint red(vec4 texel) { return uint(round(texel.r * 255.0)); }

void main() {
  const vec2 beyond = vec2(1.25, 0.5);
  results.at[0] = red(textureLod(combined[0], beyond, 0));
  results.at[1] = red(textureLod(combined[1], beyond, 0));
  results.at[2] = red(textureLod(sampler2D(image, separate), beyond, 0));
}
