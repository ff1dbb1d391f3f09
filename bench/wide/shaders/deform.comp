#version 460
#extension GL_GOOGLE_include_directive : require
// Makes waves in the first mesh.
#include "compute.glsl"
layout(local_size_x = 64) in;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer MovingVertices { Vertex at[]; };

void main() {
  // The sheet's texture coordinates give its numbers of columns and rows.
  MovingVertices vertices = MovingVertices(geometries[0].points);
  uint columns = uint(round(4.0 / vertices.at[1].u)) + 1u;
  uint count = columns * (uint(round(4.0 / vertices.at[columns].v)) + 1u);
  uint step = gl_NumWorkGroups.x * gl_NumWorkGroups.y * 64u;
  for (uint i = linearGroup() * 64u + gl_LocalInvocationIndex; i < count; i += step)
    vertices.at[i].position.y = 0.1 * sin(6.0 * vertices.at[i].u + float(frame.stream)) * cos(5.0 * vertices.at[i].v);
}
