// Adds up LIGHTS point lights, with no loop, so that their words can be pushed.
#include "compute.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

vec3 lightFrom(Light light, vec3 position) {
  vec3 offset = light.position - position;
  return light.color * (light.power / (light.softness + dot(offset, offset)));
}

#define ADD_1(i) if (i < LIGHTS) sum += lightFrom(lights[i], position);
#define ADD_4(i) ADD_1(i) ADD_1(i + 1) ADD_1(i + 2) ADD_1(i + 3)
#define ADD_16(i) ADD_4(i) ADD_4(i + 4) ADD_4(i + 8) ADD_4(i + 12)

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy, size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
  uint index = pixel.y * size.x + pixel.x;
  vec3 position = vec3(vec2(pixel) / vec2(size), inputs[index]), sum = vec3(0);
  ADD_16(0) ADD_16(16) ADD_16(32) ADD_16(48)
  outputs[index] = luminance(sum);
}
