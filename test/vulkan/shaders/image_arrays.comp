#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) uniform usampler2D sources[];
layout(binding = 1) uniform writeonly uimage2D targets[];

// Neighbouring invocations use different images, and declare no format.
void main() {
  uint id = gl_LocalInvocationIndex;
  uvec4 texels = textureGatherOffset(sources[nonuniformEXT(id % 2)], vec2(0.25, 0.5), ivec2(id / 2, 0));
  imageStore(targets[nonuniformEXT(1 - id % 2)], ivec2(id / 2, 0), uvec4(100 * texels.x + texels.y));
}
