#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// Counts the invocations of each cell in a grid that is `first` wide and `second` high.
layout(local_size_x_id = 0, local_size_y_id = 1) in;

void main() {
  uvec3 id = gl_GlobalInvocationID;
  atomicAdd(results.at[(id.z * second + id.y) * first + id.x], 1);
}
