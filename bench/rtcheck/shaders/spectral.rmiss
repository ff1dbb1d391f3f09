#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "common.glsl"
#include "spectral.glsl"

layout(location = 0) rayPayloadInEXT Path path;

void main() { escape(path.bounce); }
