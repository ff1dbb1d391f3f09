#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(set = 0, binding = 2) buffer A { uint words[]; } pair[2];
layout(set = 0, binding = 4) uniform B { uint fixedWord; };
layout(set = 0, binding = 7) uniform C { uint late; };
layout(set = 1, binding = 0) buffer D { uint other; };

void main() {
  uint words[] = {pair[0].words[0], pair[1].words[0], fixedWord, late, other, uint(pair[1].words.length())};
  for (uint i = 0; i < words.length(); ++i) results.at[first + i] = words[i];
}
