#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "common.glsl"

layout(local_size_x = 2) in;
layout(binding = 0) uniform utexture2D sampled[];
layout(binding = 1, r32ui) uniform uimage2D stored[];
layout(binding = 2) uniform usamplerBuffer uniformTexels[];
layout(binding = 3, r32ui) uniform uimageBuffer storageTexels[];
layout(binding = 4) uniform Uniform { uint word; } uniforms[];
layout(binding = 5) buffer Storage { uint word; } storages[];

// The first word of a descriptor of each type.
void main() {
  uint id = gl_LocalInvocationIndex;
  results.at[id] = texelFetch(sampled[nonuniformEXT(id)], ivec2(0), 0).x;
  results.at[2 + id] = imageLoad(stored[nonuniformEXT(id)], ivec2(0)).x;
  results.at[4 + id] = texelFetch(uniformTexels[nonuniformEXT(id)], 0).x;
  results.at[6 + id] = imageLoad(storageTexels[nonuniformEXT(id)], 0).x;
  results.at[8 + id] = uniforms[nonuniformEXT(id)].word;
  results.at[10 + id] = storages[nonuniformEXT(id)].word;
}
