#version 460
// Triangles that let no light through.
#extension GL_GOOGLE_include_directive : require
#include "shade.glsl"

hitAttributeEXT vec2 barycentrics;

void main() {
  payload.light = shadeOpaque(rlSurface(HIT_GEOMETRY, gl_PrimitiveID, barycentrics, gl_ObjectToWorldEXT));
}
