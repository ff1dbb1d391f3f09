#version 460

layout(location = 0) flat out vec4 shade;

const vec2 corners[3] = {{-1, -1}, {1, -1}, {-1, 1}};

void main() {
  gl_Position = vec4(corners[gl_VertexIndex], 0, 1);
  shade = vec4(1);
}
