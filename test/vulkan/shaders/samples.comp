#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "common.glsl"

layout(binding = 0) uniform utexture2DMSArray image;

void main() {
  results.at[0] = textureSize(image).z;
  for (int i = 0; i < 8; ++i) results.at[1 + i] = texelFetch(image, ivec3(1, 0, i / 4), i % 4).x;
  results.at[9] = texelFetch(image, ivec3(1, 0, 0), 4).x;
  results.at[10] = texelFetch(image, ivec3(1, 0, 2), 0).x;
  results.at[11] = texelFetch(image, ivec3(1, 0, 1 << 30), 0).x;
}
