// For shaders that trace no rays.
#extension GL_EXT_ray_query : require
#include "common.glsl"
#include "resources.glsl"

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// For a shader with a linear workgroup, of which the harness launches a grid.
uint linearGroup() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
