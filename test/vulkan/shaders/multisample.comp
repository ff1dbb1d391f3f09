#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "common.glsl"

layout(binding = 0) uniform utexture2DMS image;

void main() {
  results.at[0] = textureSamples(image);
  results.at[1] = textureSize(image).x;
  for (int i = 0; i < 5; ++i) results.at[2 + i] = texelFetch(image, ivec2(2, 1), i).x;
}
