#version 460
layout(location = 0) in vec4 tint;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = tint * vec4(uv, 1, 1); }
