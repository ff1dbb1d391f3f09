#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#include "common.glsl"

layout(location = 0) rayPayloadInEXT uint answer;

// The size, above one bit for each fact that holds, whichever invocations share the subgroup.
void main() {
  uint id = gl_LaunchIDEXT.x;
  answer = gl_SubgroupSize << 3 | uint(subgroupAdd(1u) == subgroupBallotBitCount(subgroupBallot(true))) |
           uint(subgroupShuffle(id, gl_SubgroupInvocationID) == id) << 1 | uint(subgroupAll(id >= 2)) << 2;
}
