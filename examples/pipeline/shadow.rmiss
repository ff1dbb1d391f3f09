#version 460
// A shadow ray that hits nothing reaches the sun.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT bool sunIsVisible;

void main() { sunIsVisible = true; }
