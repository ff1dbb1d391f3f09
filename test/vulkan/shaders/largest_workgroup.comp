#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#include "common.glsl"

layout(local_size_x = 1024) in;
layout(buffer_reference) buffer Wide { uint64_t total; };

shared uint64_t cells[8192];

// Adds up the numbers below 8192, each times 2^32 + 1.
void main() {
  uint id = gl_LocalInvocationIndex;
  for (uint i = id; i < cells.length(); i += 1024) cells[i] = i * 0x100000001ul;
  barrier();
  for (uint i = 2047 - id; i < cells.length(); i += 1024) atomicAdd(cells[id], cells[i]);
  atomicAdd(Wide(results).total, cells[id]);
}
