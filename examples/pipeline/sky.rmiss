#version 460
// What a ray sees when it leaves the scene.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;

void main() { payload.light = sky(gl_WorldRayDirectionEXT); }
