#version 460
#extension GL_GOOGLE_include_directive : require
// Next to no work, for timing launches.
#include "compute.glsl"
layout(local_size_x = 64) in;

void main() {
  uint index = linearGroup() * 64u + gl_LocalInvocationID.x;
  outputs[index] = 0.5 * outputs[index] + inputs[index] * float(frame.stream % 7u);
}
