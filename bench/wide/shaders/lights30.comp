#version 460
#extension GL_GOOGLE_include_directive : require
#define LIGHTS 30
#include "lights.glsl"
