#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in dvec3 wide;
layout(location = 2) in double narrow;
layout(location = 3) in vec2 unbound;

void main() {
  double values[] = {wide.x, wide.y, wide.z, narrow, unbound.x + unbound.y};
  for (int i = 0; i < 5; ++i) {
    uvec2 words = unpackDouble2x32(values[i]);
    results.at[10 * gl_VertexIndex + 2 * i] = words.x;
    results.at[10 * gl_VertexIndex + 2 * i + 1] = words.y;
  }
}
