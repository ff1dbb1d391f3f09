#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// Each vertex of each instance has a word of its own.
void main() {
  results.at[gl_InstanceIndex * 8 + gl_VertexIndex] = 1000 + gl_DrawID * 100 + gl_BaseInstance * 10 + gl_BaseVertex;
  gl_PointSize = 1;
}
