#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"

layout(constant_id = 0) const uint bonus = 0;
layout(shaderRecordEXT) buffer Record { uint word; };
layout(location = 0) rayPayloadInEXT uint answer;

void main() { answer = word + bonus; }
