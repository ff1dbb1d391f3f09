#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_debug_printf : require
#include "common.glsl"

layout(binding = 0) volatile buffer Doomed { uint word; };

void main() {
  word = 7;
  debugPrintfEXT("half-way");
  results.at[0] = word;
}
