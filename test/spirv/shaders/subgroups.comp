#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) buffer Data { vec2 v; uint u; };

void main() {
  for (uint i = gl_SubgroupID; i < gl_NumSubgroups * gl_SubgroupSize; ++i) {
    uvec4 mask = subgroupBallot(subgroupAllEqual(v)) & gl_SubgroupLtMask | gl_SubgroupGeMask;
    if (subgroupElect() || subgroupInverseBallot(mask)) {
      u = subgroupBallotExclusiveBitCount(mask) + subgroupBallotFindMSB(mask) + subgroupBallotFindLSB(mask);
      break;
    }
    v = subgroupAdd(v) + subgroupInclusiveMin(v) + subgroupClusteredMul(v, 4) + subgroupBroadcastFirst(v);
    u = subgroupShuffle(u, i) + subgroupShuffleXor(u, 1) + subgroupShuffleUp(u, 2) + subgroupExclusiveXor(u);
    v = subgroupQuadBroadcast(v, 1) + subgroupQuadSwapDiagonal(v);
    subgroupBarrier();
    if (subgroupAny(subgroupOr(subgroupBallotBitExtract(mask, gl_SubgroupInvocationID)))) return;
  }
}
