#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"

layout(shaderRecordEXT) buffer Record { uint word; };
layout(location = 0) rayPayloadInEXT uint answer;

// No ray has flags, whatever its pipeline skips.
void main() { answer = word + gl_IncomingRayFlagsEXT; }
