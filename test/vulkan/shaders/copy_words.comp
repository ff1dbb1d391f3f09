#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 8) in;
layout(binding = 0) buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };

void main() { target[gl_LocalInvocationIndex] = source[gl_LocalInvocationIndex] + 1; }
