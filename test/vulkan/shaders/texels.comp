#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) uniform usamplerBuffer source;
layout(binding = 1, r32ui) uniform uimageBuffer sizes;
layout(binding = 2, r32ui) uniform uimage2D target;

void main() {
  int x = int(gl_LocalInvocationIndex);
  imageStore(target, ivec2(x % 2, x / 2), texelFetch(source, x));
  imageAtomicAdd(sizes, 0, textureSize(source));
}
