#version 460
#extension GL_GOOGLE_include_directive : require
// Prefix sums within each workgroup, by subgroup operations.
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "compute.glsl"
layout(local_size_x = 128) in;

shared float totals[128];

void main() {
  uint index = linearGroup() * 128u + gl_LocalInvocationIndex;
  float sum = subgroupInclusiveAdd(inputs[index]);
  if (gl_SubgroupInvocationID == gl_SubgroupSize - 1u) totals[gl_SubgroupID] = sum;
  barrier();
  float before = 0.0;
  for (uint i = gl_SubgroupInvocationID; i < gl_SubgroupID; i += gl_SubgroupSize) before += totals[i];
  outputs[index] = sum + subgroupAdd(before);
}
