#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) uniform Uniform { uint word; };
layout(location = 0) out vec4 colour;

void main() { colour = unpackUnorm4x8(word + first); }
