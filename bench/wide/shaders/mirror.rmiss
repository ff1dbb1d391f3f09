#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"
#include "mirror.glsl"

layout(location = 0) rayPayloadInEXT Reflection seen;

void main() { seen.color = sky(gl_WorldRayDirectionEXT); }
