#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 8) in;

// The last bytes of the push constants, and the last descriptor set.
layout(push_constant, scalar) uniform Tail {
  layout(offset = 250) uint8_t lane;
  int8_t small;
  int16_t medium;
  float16_t real;
};
layout(set = 15, binding = 0, scalar) buffer Results {
  int8_t chosen[8];
  int16_t products[8];
};

void main() {
  uint id = gl_LocalInvocationIndex;
  chosen[id] = subgroupBroadcast(small * int8_t(gl_SubgroupInvocationID), lane);
  products[id] = medium + int16_t(double(real * float16_t(id)));
}
