#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_image_load_formatted : require
#include "common.glsl"

layout(local_size_x = 12) in;
layout(binding = 0) uniform usamplerCubeArray cubes;
layout(binding = 1) uniform usampler2D mirrored;
layout(binding = 2) uniform readonly uimage2D formatless;
layout(binding = 3, rg16ui) uniform writeonly uimage2D extended;

// Invocation i looks at face i % 6 of cube i / 6, and at texel i - 6 of a row.
void main() {
  int id = int(gl_LocalInvocationIndex);
  vec3 direction = vec3(0);
  direction[id % 6 / 2] = id % 2 == 0 ? 1 : -1;
  results.at[id] = textureLod(cubes, vec4(direction, id / 6), 0).x;
  results.at[12 + id] = textureLod(mirrored, vec2((id - 5.5) / 4, 0.5), 0).x;
  if (id < 2) imageStore(extended, ivec2(id, 0), imageLoad(formatless, ivec2(id, 0)).wzyx);
}
