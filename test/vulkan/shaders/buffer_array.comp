#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// Each invocation reads the buffer that its result names. Neighbours take different branches.
layout(local_size_x = 12) in;
layout(binding = 1) buffer Source { uint word; } sources[];

void main() {
  uint lane = gl_LocalInvocationIndex;
  uint index = results.at[lane];
  if (lane % 3 == 1)
    results.at[lane] = sources[nonuniformEXT(index)].word + 1000;
  else
    results.at[lane] = sources[nonuniformEXT(index)].word;
}
