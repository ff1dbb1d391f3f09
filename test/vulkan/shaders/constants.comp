#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "common.glsl"

layout(constant_id = 3) const bool flag = false;
layout(constant_id = 5) const float real = 1.0;
layout(constant_id = 8) const uint64_t wide = 1;
layout(constant_id = 9) const int untouched = -4;

void main() {
  results.at[0] = flag ? 1 : 0;
  results.at[1] = uint(real * 2.0);
  results.at[2] = uint(wide >> 32);
  results.at[3] = uint(-untouched);
}
