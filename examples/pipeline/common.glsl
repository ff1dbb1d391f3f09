#extension GL_EXT_ray_tracing : require
#include "raylathe.glsl"

#include "../scene/daylight.glsl"

// Miss shaders are numbered in the order of the command line.
const uint kSkyMiss = 0;
const uint kShadowMiss = 1;

struct Payload {
  vec3 light;
  float importance;  // how much of `light` reaches the pixel
  uint depth;
};

#define HIT_GEOMETRY (gl_InstanceCustomIndexEXT + gl_GeometryIndexEXT)
