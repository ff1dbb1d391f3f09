#version 460

layout(location = 0) in mat3 frame;
layout(location = 3) in dvec4 wide;
layout(location = 5, component = 1) in ivec2 whole[2];

struct Pair {
  vec2 first;
  uint second[2];
};
layout(location = 1) flat out Pair pair;
invariant gl_Position;

void main() {
  gl_Position = vec4(frame[gl_VertexIndex], wide.w);
  gl_CullDistance[1] = gl_PointSize = gl_BaseInstance + gl_DrawID;
  pair.second[gl_InstanceIndex] = whole[1].y;
}
