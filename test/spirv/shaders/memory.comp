#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x_id = 0, local_size_y = 2) in;

struct Item { mat2x3 frame; bool flag; float weights[70]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; vec3 point; };
layout(push_constant, scalar) uniform Push { Node head; uint16_t small[4]; };
layout(binding = 0, row_major) uniform Constants { Item model; };
layout(binding = 1) coherent buffer Items { uint count; float total; Item items[]; } lists[];

const vec2 kCorners[3] = vec2[](vec2(0, 1), vec2(2, 3), vec2(4, 5));
shared uint counts[16] = {};
float sum = 1;

Item changed(Item item, inout uint index) {
  for (Node node = head; uint64_t(node) != 0; node = (node + 1).next) {
    if (node.point.x < 0) continue;
    if (node.point.y < 0) return model;
    item.weights[index++] = node.point.z;
  }
  return item;
}

void main() {
  uint index = gl_LocalInvocationIndex + gl_WorkGroupID.x * gl_NumWorkGroups.y;
  Item item = changed(lists[nonuniformEXT(index)].items[index], index);
  switch (uint(small[index])) {
    case 1: sum += kCorners[index].y;
    case 2: sum *= item.frame[index][1]; break;
    default: do sum -= 1; while (sum > 0);
  }
  atomicMax(counts[index], atomicCompSwap(lists[0].count, 1, lists[1].items.length()));
  barrier();
  atomicAdd(lists[0].total, sum);
  memoryBarrier();
  atomicStore(counts[0], atomicLoad(counts[1], gl_ScopeWorkgroup, 0, 0), gl_ScopeWorkgroup, 0, 0);
  lists[0].items[index] = item.flag ? item : model;
}
