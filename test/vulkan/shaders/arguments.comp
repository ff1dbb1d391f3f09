#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() { results.at[first] = second; }
